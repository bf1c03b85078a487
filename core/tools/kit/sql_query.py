"""SQL on the company's sales, in SQLite."""

from core.base.texts import Language
from core.tools.definition import Tool
from core.tools.engines.read_only_sql import select
from core.tools.engines.tables import company_table

EXAMPLE = "SELECT amount FROM sales WHERE team = '{}' AND quarter = '2026-Q1'"


def run_sql(query: str, language: Language) -> str:
    return select(query, "sales", company_table("sales", language)).as_text()


TOOL = Tool(
    "sql_query",
    run_sql,
    description={
        "en": "Runs SQL on each team's sales, in millions of dollars. The only table is"
        " sales(team, quarter, amount). It knows no people: for a person's team, call graph_query"
        " first. Last quarter is '2026-Q3'."
        f" Example: {EXAMPLE.format('Support')}",
        "ko": "팀별 매출(단위: 억 원)을 SQL로 조회한다. 테이블은 sales(team, quarter, amount)"
        " 하나이고 직원 정보는 없으니, 직원의 팀은 graph_query로 먼저 알아낸다."
        " 지난 분기는 '2026-Q3'이다."
        f" 예: {EXAMPLE.format('지원팀')}",
    },
    example={"en": EXAMPLE.format("Support"), "ko": EXAMPLE.format("지원팀")},
    data=("sales",),
)
