"""class.sqlite is the class. No process keeps a copy, so all that share the file act as one."""

import json
import sqlite3
from collections.abc import Iterator, MutableMapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from core.visitors import store
from core.visitors.database import once_more_if_damaged, open_database
from core.visitors.saver import Saver

CLASS_FORMAT = 2
# This also brings format 1 up to date, which had only the first two tables.
SCHEMA = """
CREATE TABLE IF NOT EXISTS class (one INTEGER PRIMARY KEY, code TEXT, instructor TEXT);
CREATE TABLE IF NOT EXISTS spent (visitor TEXT PRIMARY KEY, tokens INTEGER);
CREATE TABLE IF NOT EXISTS class_values (
    topic TEXT, name TEXT, json TEXT, PRIMARY KEY (topic, name)
);
CREATE TABLE IF NOT EXISTS queue (
    ticket INTEGER PRIMARY KEY AUTOINCREMENT,
    visitor TEXT, turn INTEGER, port INTEGER, at_once INTEGER, state TEXT
);
CREATE INDEX IF NOT EXISTS queue_order ON queue (state, turn, ticket);
"""
ADD_VALUE = "INSERT OR IGNORE INTO class_values VALUES (?, ?, ?)"
CLASS_SAVER = Saver()


def transaction() -> AbstractContextManager[sqlite3.Connection]:
    return open_database("class.sqlite", CLASS_FORMAT, SCHEMA)


def execute(query: str, *values: object) -> list[Any]:
    def once() -> list[Any]:
        with transaction() as database:
            return database.execute(query, values).fetchall()

    return once_more_if_damaged(once)


def take_over_from_the_store() -> None:
    """Beside format 1, a class's values were in the visitors' store, as those of `class`."""
    if rows := store.all_kept("class"):
        with transaction() as database:
            database.executemany(ADD_VALUE, rows)
        store.forget("class")


@dataclass(frozen=True)
class ClassValues(MutableMapping[str, Any]):
    """One topic's JSON values, as a dict. A write that the disk refuses is tried again later."""

    topic: str

    def __getitem__(self, name: str) -> Any:
        query = "SELECT json FROM class_values WHERE topic = ? AND name = ?"
        if not (rows := execute(query, self.topic, name)):
            raise KeyError(name)
        return json.loads(rows[0][0])

    def __setitem__(self, name: str, value: Any) -> None:
        CLASS_SAVER.save((self, name), lambda: self.write_now(name, value))

    def __delitem__(self, name: str) -> None:
        def delete() -> None:
            execute("DELETE FROM class_values WHERE topic = ? AND name = ?", self.topic, name)

        CLASS_SAVER.save((self, name), delete)

    def __iter__(self) -> Iterator[str]:
        return iter(self.whole())

    def __len__(self) -> int:
        return len(self.whole())

    def whole(self) -> dict[str, Any]:
        query = "SELECT name, json FROM class_values WHERE topic = ? ORDER BY rowid"
        return {name: json.loads(value) for name, value in execute(query, self.topic)}

    def write_now(self, name: str, value: Any) -> None:
        """It is on disk when this returns."""
        execute("REPLACE INTO class_values VALUES (?, ?, ?)", self.topic, name, json.dumps(value))

    def keep_first(self, name: str, value: Any) -> None:
        """Of two processes that set it at once, the first wins."""

        def add() -> None:
            execute(ADD_VALUE, self.topic, name, json.dumps(value))

        if name not in self:
            CLASS_SAVER.save((self, name, json.dumps(value)), add)
