"""class.sqlite is the class. No process keeps a copy, so all that share the file act as one."""

import json
from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass
from typing import Any

from core.runs import run_queue
from core.visitors import store
from core.visitors.database import Database
from core.visitors.saver import Saver

CLASS_FORMAT = 2
# This also brings format 1 up to date, which had only the first two tables.
SCHEMA = f"""
CREATE TABLE IF NOT EXISTS class (one INTEGER PRIMARY KEY, code TEXT, instructor TEXT);
CREATE TABLE IF NOT EXISTS spent (visitor TEXT PRIMARY KEY, tokens INTEGER);
CREATE TABLE IF NOT EXISTS class_values (
    topic TEXT, name TEXT, json TEXT, PRIMARY KEY (topic, name)
);
{run_queue.TABLE};
CREATE INDEX IF NOT EXISTS queue_order ON queue (state, turn, ticket);
"""
ADD_VALUE = "INSERT OR IGNORE INTO class_values VALUES (?, ?, ?)"
CLASS = Database("class.sqlite", CLASS_FORMAT, SCHEMA)
CLASS_SAVER = Saver()


def take_over_from_the_store() -> None:
    """Beside format 1, a class's values were in the visitors' store, as those of `class`."""
    if rows := store.all_kept("class"):
        CLASS.transact(lambda database: database.executemany(ADD_VALUE, rows))
        store.forget("class")


@dataclass(frozen=True)
class ClassValues(MutableMapping[str, Any]):
    """One topic's JSON values, as a dict. A write that the disk refuses is tried again later."""

    topic: str

    def __getitem__(self, name: str) -> Any:
        query = "SELECT json FROM class_values WHERE topic = ? AND name = ?"
        if not (rows := CLASS.execute(query, self.topic, name)):
            raise KeyError(name)
        return json.loads(rows[0][0])

    def __setitem__(self, name: str, value: Any) -> None:
        CLASS_SAVER.save((self, name), lambda: self.write_now(name, value))

    def __delitem__(self, name: str) -> None:
        query = "DELETE FROM class_values WHERE topic = ? AND name = ?"
        CLASS_SAVER.save((self, name), lambda: CLASS.execute(query, self.topic, name))

    def __iter__(self) -> Iterator[str]:
        return iter(self.whole())

    def __len__(self) -> int:
        return len(self.whole())

    def whole(self) -> dict[str, Any]:
        query = "SELECT name, json FROM class_values WHERE topic = ? ORDER BY rowid"
        return {name: json.loads(value) for name, value in CLASS.execute(query, self.topic)}

    def write_now(self, name: str, value: Any) -> None:
        """It is on disk when this returns."""
        query = "REPLACE INTO class_values VALUES (?, ?, ?)"
        CLASS.execute(query, self.topic, name, json.dumps(value))

    def keep_first(self, name: str, value: Any) -> None:
        """Of two processes that set it at once, the first wins."""
        if name not in self:
            row = (self.topic, name, json.dumps(value))
            CLASS_SAVER.save(row, lambda: CLASS.execute(ADD_VALUE, *row))
