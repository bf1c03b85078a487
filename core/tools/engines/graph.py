"""The graph database. It is kept in a child process, since a query cannot always be interrupted."""

import threading
from typing import Any

from core.base.child_process import Child, StoppedError
from core.base.texts import Language
from core.tools.definition import MAX_RESULT_CHARACTERS, ToolError
from core.tools.engines.tables import MAX_ROWS, Cell, Table, company_table

MAX_SECONDS, MAX_START_SECONDS = 3, 60
SIZES: dict[str, Any] = {"buffer_pool_size": 2**27, "max_db_size": 2**30, "max_num_threads": 1}
TABLES = (
    "CREATE NODE TABLE Person(name STRING PRIMARY KEY, title STRING)",
    "CREATE NODE TABLE Team(name STRING PRIMARY KEY)",
    "CREATE NODE TABLE Task(title STRING PRIMARY KEY, completion INT64)",
    "CREATE REL TABLE BELONGS_TO(FROM Person TO Team)",
    "CREATE REL TABLE ASSIGNED_TO(FROM Person TO Task)",
)
ADD = {
    "people": "MERGE (t:Team {name: $c}) CREATE (:Person {name: $a, title: $b})-[:BELONGS_TO]->(t)",
    "tasks": "MATCH (p:Person {name: $c})"
    " CREATE (p)-[:ASSIGNED_TO]->(:Task {title: $a, completion: $b})",
}

_child, _one_at_a_time = Child(), threading.Lock()
_graphs: dict[Language, Any] = {}  # in the child


def ask_graph(query: str, language: Language, schema: str) -> Table:
    with _one_at_a_time:
        try:
            _child.call(MAX_START_SECONDS, _build, language)
        except (StoppedError, ImportError, OSError, RuntimeError):
            raise ToolError("without_ladybug") from None
        try:
            return _child.call(MAX_SECONDS, _answer, query, language, schema)
        except StoppedError:
            raise ToolError("query_too_slow", seconds=MAX_SECONDS) from None


def _build(language: Language) -> None:
    import ladybug

    if language in _graphs:
        return
    with ladybug.Connection(graph := ladybug.Database(":memory:", **SIZES)) as connection:
        for statement in TABLES:
            connection.execute(statement)
        for name, statement in ADD.items():
            for row in company_table(name, language).rows:
                connection.execute(statement, dict(zip("abc", row, strict=True)))
    _graphs[language] = graph


def _answer(query: str, language: Language, schema: str) -> Table:
    import ladybug

    with ladybug.Connection(_graphs[language]) as connection:
        try:
            connection.execute("BEGIN TRANSACTION READ ONLY")
            result: Any = connection.execute(query)
            rows = [[_cell(value) for value in row] for row in result.get_n(MAX_ROWS + 1)]
            return Table(result.get_column_names(), rows)
        except RuntimeError as error:
            cause = str(error).partition("\n")[0][:300]
            raise ToolError("query_failed", cause=cause, schema=schema) from None


def _cell(value: object) -> Cell:
    if isinstance(value, dict):  # A whole node also has the database's own ids, and empty fields.
        value = {k: v for k, v in value.items() if not k.startswith("_") and v is not None}
    return value if isinstance(value, int | float | None) else str(value)[:MAX_RESULT_CHARACTERS]
