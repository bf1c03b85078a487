"""A keyword search of the company's policies, manuals and notices. Each hit shows its date."""

import re
from functools import cache
from typing import TYPE_CHECKING

from core.base.texts import Language
from core.tools.definition import NOTHING_FOUND, Tool
from core.tools.engines.tables import company_table

if TYPE_CHECKING:
    from core.retrieval.keywords import KeywordIndex

HITS, MIN_SHARE = 3, 0.5  # of the best hit's score
# A search knows what is similar, not what is new. Asked for that, code has to sort by date.
NEWEST = re.compile(r"latest|newest|most recent|recent|가장 최근|최신|최근", re.IGNORECASE)


def search(query: str, language: Language) -> str:
    scores = _index(language).scores(NEWEST.sub("", query))
    ranked = sorted(zip(scores, _entries(language), strict=True), reverse=True)
    hits = [entry for score, entry in ranked if score > MIN_SHARE]
    if NEWEST.search(query):
        hits = sorted(hits or _entries(language), reverse=True)
    return "\n".join(hits[:HITS]) or NOTHING_FOUND


def _entries(language: Language) -> list[str]:
    return ["[{} {}] {}: {}".format(*row) for row in company_table("policies", language).rows]


@cache
def _index(language: Language) -> "KeywordIndex":
    from core.retrieval.keywords import KeywordIndex  # It loads NumPy.

    return KeywordIndex(_entries(language))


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
