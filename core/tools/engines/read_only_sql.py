"""Runs a model's SQL on a copy of one table, where it can only read, and not for long."""

import re
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from difflib import get_close_matches

import psutil

from core.tools.definition import ToolError
from core.tools.engines.tables import MAX_ROWS, Table
from core.tools.engines.text_as_number import check_numbers

MAX_SECONDS, MAX_BYTES = 3, 200_000_000
COLUMNS_NAMED = 40  # A model's prompt has no room for hundreds.
READING = (
    *(sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ),
    *(sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE),
)
TEXT = "TEXT COLLATE NOCASE"
DOUBLE = r'"(?:[^"]|"")*+"'
# Text to leave alone, or else a name in double quotes. Models often put a value in them as well.
QUOTED_NAME = re.compile(
    rf"""'[^']*+'|--[^\n]*+|/\*.*?\*/|"(?:%[^"]*+|[^\w"]*+)"
    |(?:(?<![<>])=|<>|\b(?:like|glob|when(?=\s*+{DOUBLE}\s*+then)|then|else))\s*+{DOUBLE}
    |\bin\s*+\((?:\s*+{DOUBLE}\s*+,?)++
    |(?:[<>]=?|\bbetween|\band)\s*+"\d[-\d./: QT]*+"
    |(?P<name>{DOUBLE})""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)


class Allowance:
    """SQLite calls it again and again while a query runs, and ends the query when it says True."""

    def __init__(self) -> None:
        self.process, self.is_spent = psutil.Process(), False
        self.most_bytes = self.process.memory_info().rss + MAX_BYTES
        self.began = self.looked = time.monotonic()

    def __call__(self) -> bool:
        if (now := time.monotonic()) > self.looked + 0.01:
            is_large = self.process.memory_info().rss > self.most_bytes
            self.looked, self.is_spent = now, is_large or now > self.began + MAX_SECONDS
        return self.is_spent


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def column_list(names: Sequence[str]) -> str:
    more = len(names) - COLUMNS_NAMED
    return ", ".join(names[:COLUMNS_NAMED]) + (f", … (+{more})" if more > 0 else "")


def select(query: str, name: str, table: Table, *, is_strict: bool = False) -> Table:
    """With `is_strict`, calculating with text is an error."""
    with closing(sqlite3.connect(":memory:")) as database:
        types = _load(database, name, table)
        database.execute("PRAGMA temp_store = MEMORY")  # Nothing would limit a sort's files.
        # A read-only database could still ATTACH a file. SQLite asks this before each operation.
        database.set_authorizer(
            lambda what, *_: sqlite3.SQLITE_OK if what in READING else sqlite3.SQLITE_DENY
        )
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 30_000)
        database.setlimit(sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 200)
        database.set_progress_handler(allowance := Allowance(), 20)
        try:
            _check_names(database, query)
            if is_strict:
                check_numbers(database, query, [each for each in types if types[each] == TEXT])
            cursor = database.execute(query)
            columns = [column[0] for column in cursor.description or ()]
            return Table(columns, cursor.fetchmany(MAX_ROWS + 1))
        except sqlite3.Error as error:
            if allowance.is_spent:
                raise ToolError("query_too_slow", seconds=MAX_SECONDS) from None
            if "authoriz" in str(error):
                raise ToolError("query_not_reading") from None
            schema = f"{name}({column_list(_likeliest_first(table.columns, error))})"
            raise ToolError("query_failed", cause=error, schema=schema) from None


def _check_names(database: sqlite3.Connection, query: str) -> None:
    """SQLite takes a misspelt "name" for text, whose sum is 0. In `backticks` it is an error."""

    def in_backticks(part: re.Match[str]) -> str:
        name = part["name"] and part["name"][1:-1].replace('""', '"').replace("`", "``")
        return f"`{name}`" if name else part[0]

    try:
        database.execute(f"EXPLAIN {QUOTED_NAME.sub(in_backticks, query)}")
    except sqlite3.Error as error:
        if str(error).startswith("no such column"):  # The query itself reports any other fault.
            raise


def _likeliest_first(columns: Sequence[str], error: sqlite3.Error) -> Sequence[str]:
    if len(columns) <= COLUMNS_NAMED:
        return columns
    near = get_close_matches(str(error).partition(": ")[2], columns, n=10, cutoff=0.3)
    return list(dict.fromkeys([*near, *columns]))


def _load(database: sqlite3.Connection, name: str, table: Table) -> dict[str, str]:
    """Gives each column's type. Only in a REAL one does 10.00 / 4 give 2.5."""
    types = {}
    for at, column in enumerate(table.columns):
        kinds = {type(row[at]) for row in table.rows}
        types[column] = TEXT if str in kinds else "REAL" if float in kinds else "NUMERIC"
    columns = ", ".join(f"{quoted(column)} {kind}" for column, kind in types.items())
    database.execute(f"CREATE TABLE {name} ({columns})")
    database.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(types))})", table.rows)
    database.commit()
    return types
