"""Runs a model's SQL on a copy of one table, where it can only read, and not for long."""

import sqlite3
import time
from contextlib import closing

from core.tools.definition import ToolError
from core.tools.engines.tables import MAX_ROWS, Table

MAX_SECONDS = 3
READING = (
    *(sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ),
    *(sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE),
)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def select(query: str, name: str, table: Table) -> Table:
    with closing(sqlite3.connect(":memory:")) as database:
        _load(database, name, table)
        # A read-only database could still ATTACH a file. SQLite asks this before each operation.
        database.set_authorizer(
            lambda what, *_: sqlite3.SQLITE_OK if what in READING else sqlite3.SQLITE_DENY
        )
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 30_000)
        database.setlimit(sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 200)
        deadline = time.monotonic() + MAX_SECONDS
        database.set_progress_handler(lambda: time.monotonic() > deadline, 20)
        try:
            cursor = database.execute(query)
            columns = [column[0] for column in cursor.description or ()]
            return Table(columns, cursor.fetchmany(MAX_ROWS + 1))
        except sqlite3.Error as error:
            if time.monotonic() > deadline:
                raise ToolError("query_too_slow", seconds=MAX_SECONDS) from None
            if "authoriz" in str(error):
                raise ToolError("query_not_reading") from None
            schema = f"{name}({', '.join(table.columns)})"
            raise ToolError("query_failed", cause=error, schema=schema) from None


def _load(database: sqlite3.Connection, name: str, table: Table) -> None:
    columns = []
    for number, column in enumerate(table.columns):
        is_text = any(isinstance(row[number], str) for row in table.rows)
        columns.append(f"{quoted(column)} {'TEXT COLLATE NOCASE' if is_text else 'NUMERIC'}")
    database.execute(f"CREATE TABLE {name} ({', '.join(columns)})")
    database.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(columns))})", table.rows)
    database.commit()
