"""Cypher on the company's people, teams and tasks, in the embedded graph database ladybug."""

import re

from core.base.texts import Language
from core.tools.definition import Tool, ToolError
from core.tools.engines.graph import ask_graph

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
    return ask_graph(query, language, SCHEMA).as_text()


def _examples(person: str, team: str) -> str:
    """A small model copies a query more surely than it composes one."""
    members = f"(p:Person)-[:BELONGS_TO]->(t:Team {{name: '{team}'}})"
    tasks = f"MATCH (k:Task)<-[:ASSIGNED_TO]-{members} RETURN k.title, k.completion"
    return f"{EXAMPLE.format(person)}; MATCH {members} RETURN p.name; {tasks}"


TOOL = Tool(
    "graph_query",
    run_cypher,
    description={
        "en": "Runs Cypher on employees, their teams ('Development', 'Marketing', 'Support') and"
        f" their tasks. Examples: {_examples('Han Su-a', 'Support')}",
        "ko": "직원, 소속 팀('개발팀', '마케팅팀', '지원팀'), 맡은 업무를 Cypher로 조회한다."
        f" 예: {_examples('한수아', '지원팀')}",
    },
    example={"en": EXAMPLE.format("Han Su-a"), "ko": EXAMPLE.format("한수아")},
    data=("people", "tasks"),
)
