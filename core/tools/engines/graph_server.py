"""The child process that holds the graph database. graph_process.py starts it.

Its first line of input is the data, and each later one a query. It ends when that input closes.
"""

import json
import sys
from typing import Any

import ladybug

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
MAX_CELL_CHARACTERS = 4000


def build(tables: dict[str, list[list[Any]]]) -> ladybug.Database:
    sizes = {"buffer_pool_size": 2**27, "max_db_size": 2**30, "max_num_threads": 1}
    database = ladybug.Database(":memory:", **sizes)  # type: ignore[arg-type]
    with ladybug.Connection(database) as connection:
        for statement in TABLES:
            connection.execute(statement)
        for name, rows in tables.items():
            for row in rows:
                connection.execute(ADD[name], dict(zip("abc", row, strict=True)))
    return database


def answer(database: ladybug.Database, query: str, rows: int) -> dict[str, object]:
    with ladybug.Connection(database) as connection:
        try:
            connection.execute("BEGIN TRANSACTION READ ONLY")
            result: Any = connection.execute(query)
            found = [[_cell(value) for value in row] for row in result.get_n(rows)]
            return {"columns": result.get_column_names(), "rows": found}
        except RuntimeError as error:
            return {"error": str(error).partition("\n")[0][:300]}


def _cell(value: object) -> object:
    if isinstance(value, dict):  # A whole node also has the database's own ids, and empty fields.
        value = {k: v for k, v in value.items() if not k.startswith("_") and v is not None}
    return value if isinstance(value, int | float | None) else str(value)[:MAX_CELL_CHARACTERS]


def main() -> None:
    graphs = {language: build(data) for language, data in json.loads(input()).items()}
    print(json.dumps("ready"), flush=True)
    for request in map(json.loads, sys.stdin):
        reply = answer(graphs[request["language"]], request["query"], request["rows"])
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
