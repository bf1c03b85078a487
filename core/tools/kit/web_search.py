"""A web search through ddgs. It is off until the user turns it on."""

from core.base.texts import Language
from core.tools.definition import Tool, ToolError

HITS, TIMEOUT_SECONDS = 3, 4


def search(query: str, language: Language) -> str:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    region = {"en": "us-en", "ko": "kr-kr"}[language]
    try:
        # By default ddgs would send the query to several companies.
        hits = DDGS(timeout=TIMEOUT_SECONDS).text(
            query, backend="duckduckgo", region=region, max_results=HITS
        )
    except DDGSException as error:
        raise ToolError("web_search_failed", cause=str(error)[:200]) from None
    return "\n".join("[{href}] {title}: {body}".format(**hit) for hit in hits)


TOOL = Tool(
    "web_search",
    search,
    description={
        "en": "Searches the public web. Use it for news and facts from outside the company.",
        "ko": "공개된 웹을 검색한다. 회사 밖의 뉴스나 사실을 찾을 때 쓴다.",
    },
    example={"en": "ReAct paper", "ko": "ReAct 논문"},
)
