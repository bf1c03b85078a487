"""Cypher on the company's people, teams and tasks, in the embedded graph database ladybug."""

import re

from core.texts import Language
from core.tools.definition import Tool, ToolError
from core.tools.graph_process import run_in_child

SCHEMA = (
    "(:Person {name, title})-[:BELONGS_TO]->(:Team {name}),"
    " (:Person)-[:ASSIGNED_TO]->(:Task {title, completion})"
)
EXAMPLE = "MATCH (p:Person {{name: '{}'}})-[:BELONGS_TO]->(t:Team) RETURN t.name"
# Even a read-only database can LOAD and COPY files, so the query is checked before it is sent.
OPENING_CLAUSES = ("match", "optional", "unwind", "with", "return")
# Every other clause that Cypher allows inside a query. The rest can only open a statement.
OTHER_CLAUSES = {"call", "create", "delete", "detach", "load", "merge", "remove", "set"}
QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`"""
COMMENT = r"//[^\r\n]*|/\*.*?\*/"


def run_cypher(query: str, language: Language) -> str:
    query = re.sub(f"({QUOTED})|{COMMENT}", lambda part: part[1] or " ", query, flags=re.DOTALL)
    query = query.strip().rstrip("; \r\n")
    code = re.sub(QUOTED, " ", query, flags=re.DOTALL).lower()
    words = re.findall("[a-z]+", code)
    if OTHER_CLAUSES & set(words) or ";" in code:
        raise ToolError("query_not_reading")
    if not words or words[0] not in OPENING_CLAUSES:
        raise ToolError("query_not_cypher")
    return run_in_child(query, language, SCHEMA).as_text()


# A small model copies a query more surely than it composes one.
MEMBERS = "MATCH (p:Person)-[:BELONGS_TO]->(t:Team {{name: '{}'}}) RETURN p.name"
TASKS = (
    "MATCH (k:Task)<-[:ASSIGNED_TO]-(:Person)-[:BELONGS_TO]->(:Team {{name: '{}'}})"
    " RETURN max(k.completion)"
)

TOOL = Tool(
    "graph_query",
    run_cypher,
    description={
        "en": "Runs Cypher on employees, their teams ('Development', 'Marketing', 'Support') and"
        f" their tasks. It has no sales or products. Graph: {SCHEMA}."
        f" A person's team: {EXAMPLE.format('Han Su-a')}."
        f" A team's people: {MEMBERS.format('Support')}."
        f" A team's tasks: {TASKS.format('Support')}",
        "ko": "직원, 소속 팀('개발팀', '마케팅팀', '지원팀'), 맡은 업무를 Cypher로 조회한다."
        f" 매출과 제품 정보는 없다. 그래프: {SCHEMA}."
        f" 직원의 팀: {EXAMPLE.format('한수아')}."
        f" 팀의 직원: {MEMBERS.format('지원팀')}."
        f" 팀의 업무: {TASKS.format('지원팀')}",
    },
    example={"en": EXAMPLE.format("Han Su-a"), "ko": EXAMPLE.format("한수아")},
    data=("people", "tasks"),
)
