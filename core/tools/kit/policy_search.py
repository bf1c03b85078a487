"""A keyword search of the company's policies, manuals and notices. Each hit shows its date."""

import re

from core.base.texts import Language
from core.tools.definition import NOTHING_FOUND, Tool
from core.tools.engines.tables import company_table

HITS, MIN_SHARE = 3, 0.5  # of the best hit's score
# A search knows what is similar, not what is new. Asked for that, code has to sort by date.
NEWEST = re.compile(r"latest|newest|most recent|recent|가장 최근|최신|최근", re.IGNORECASE)


def search(query: str, language: Language) -> str:
    from core.retrieval.keywords import keyword_index  # It loads NumPy.

    rows = company_table("policies", language).rows
    entries = tuple("[{} {}] {}: {}".format(*row) for row in rows)
    scores = keyword_index(entries).scores(NEWEST.sub("", query))
    ranked = sorted(zip(scores, entries, strict=True), reverse=True)
    hits = [entry for score, entry in ranked if score > MIN_SHARE]
    if NEWEST.search(query):
        hits = sorted(hits or entries, reverse=True)
    return "\n".join(hits[:HITS]) or NOTHING_FOUND


TOOL = Tool(
    "policy_search",
    search,
    description={
        "en": "Searches the company's policies (leave, remote work, expenses, product returns),"
        " manuals and dated notices. Input: a few keywords.",
        "ko": "회사 규정(휴가, 재택근무, 출장비, 반품), 매뉴얼, 날짜가 붙은 공지를 검색한다."
        " 입력: 검색어 몇 개.",
    },
    example={"en": "latest notice", "ko": "최신 공지"},
    data=("policies",),
)
