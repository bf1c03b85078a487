"""Visitors' runs, sources and kept values, in SQLite."""

import json
import sqlite3
import time
from typing import Any, NamedTuple

from core.base.texts import Language
from core.runs.run import Run, read_run
from core.runs.spec import Document, ToolSpec, is_table
from core.visitors import limits
from core.visitors.database import Database
from core.visitors.schema import SCHEMA, STORE_FORMAT

STORE = Database("runs.sqlite", STORE_FORMAT, SCHEMA)
# Each table of visitors' data, and about how many bytes a row of it takes.
TABLES = {
    "runs": "length(run)",
    "sources": "length(CAST(file || name || description AS BLOB))",
    "kept": "length(topic || name || json)",
    "live_sets": "length(run)",
}
GUESTS_BYTES = "SELECT total(bytes * (visitor = ?)), total(bytes) FROM guests"
DROP_OLDEST_RUNS = """DELETE FROM runs WHERE rowid IN
    (SELECT rowid FROM runs WHERE visitor = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)"""


class Listing(NamedTuple):
    id: str
    question: str


class Source(NamedTuple):
    """A visitor's file, and what they call it as a tool."""

    file: str
    sha256: str
    language: Language
    name: str
    description: str

    @property
    def document(self) -> Document:
        return Document(file=self.file, sha256=self.sha256)

    @property
    def tool(self) -> ToolSpec:
        return ToolSpec(name=self.name, description=self.description, document=self.document)


def save_run(visitor: str, run: Run) -> None:
    query = "INSERT INTO runs VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET run = excluded.run"
    _change(query, visitor, run.id, run.spec.question, run.model_dump_json().encode())


def load_run(visitor: str, run_id: str) -> Run | None:
    rows = _select("SELECT run FROM runs WHERE visitor = ? AND id = ?", visitor, run_id)
    return read_run(rows[0][0]) if rows else None


def list_runs(visitor: str) -> list[Listing]:
    """Newest first."""
    query = "SELECT id, question FROM runs WHERE visitor = ? ORDER BY rowid DESC"
    return [Listing(*row) for row in _select(query, visitor)]


def list_sources(visitor: str, *, tables: bool = False) -> list[Source]:
    """The documents to search; or else the tables, of which a visitor has at most one."""
    rows = _select("SELECT * FROM sources WHERE visitor = ? ORDER BY rowid", visitor)
    return [Source(*row[1:]) for row in rows if is_table(row[1]) == tables]


def save_source(visitor: str, source: Source) -> None:
    query = (
        "INSERT INTO sources VALUES (?1, ?2, ?3, ?4, ?5, ?6)"
        " ON CONFLICT DO UPDATE SET sha256 = ?3, language = ?4, name = ?5, description = ?6"
    )
    _change(query, visitor, *source)


def delete_source(visitor: str, file: str) -> None:
    _change("DELETE FROM sources WHERE visitor = ? AND file = ?", visitor, file)


def owners(sha256: str) -> set[str]:
    return {row[0] for row in _select("SELECT visitor FROM sources WHERE sha256 = ?", sha256)}


def load_kept(visitor: str, topic: str) -> dict[str, str]:
    """Each value as JSON, by its name, in the order in which they were last set."""
    query = "SELECT name, json FROM kept WHERE visitor = ? AND topic = ? ORDER BY rowid"
    return dict(_select(query, visitor, topic))


def save_kept(visitor: str, topic: str, name: str, written: str | None) -> None:
    """None deletes it."""
    if written is None:
        query = "DELETE FROM kept WHERE visitor = ? AND topic = ? AND name = ?"
        _change(query, visitor, topic, name)
    else:
        _change("REPLACE INTO kept VALUES (?, ?, ?, ?)", visitor, topic, name, written)


def all_kept(visitor: str) -> list[Any]:
    return _select("SELECT topic, name, json FROM kept WHERE visitor = ? ORDER BY rowid", visitor)


def list_sets(visitor: str) -> list[str]:
    """The ids of their live question sets, oldest first."""
    query = "SELECT set_id FROM live_sets WHERE visitor = ? GROUP BY set_id ORDER BY max(rowid)"
    return [row[0] for row in _select(query, visitor)]


def list_set_keys(visitor: str, set_id: str) -> list[str]:
    query = "SELECT run_key FROM live_sets WHERE visitor = ? AND set_id = ? ORDER BY rowid"
    return [row[0] for row in _select(query, visitor, set_id)]


def load_set(visitor: str, set_id: str) -> dict[str, bytes]:
    query = "SELECT run_key, run FROM live_sets WHERE visitor = ? AND set_id = ?"
    return dict(_select(query, visitor, set_id))


def find_set_runs(visitor: str, requests: list[str]) -> dict[str, bytes]:
    query = (
        "SELECT request, run FROM live_sets WHERE visitor = ?"
        " AND request IN (SELECT value FROM json_each(?)) GROUP BY request"
    )
    return dict(_select(query, visitor, json.dumps(requests)))


def save_set_run(visitor: str, set_id: str, key: str, request: str, run: bytes) -> None:
    _change("REPLACE INTO live_sets VALUES (?, ?, ?, ?, ?)", visitor, set_id, key, request, run)


def move_set_run(visitor: str, set_id: str, key: str, new_id: str, request: str) -> None:
    query = (
        "UPDATE OR REPLACE live_sets SET set_id = ?4, request = ?5"
        " WHERE visitor = ?1 AND set_id = ?2 AND run_key = ?3"
    )
    _change(query, visitor, set_id, key, new_id, request)


def delete_set(visitor: str, set_id: str) -> None:
    _change("DELETE FROM live_sets WHERE visitor = ? AND set_id = ?", visitor, set_id)


def has_work_of(visitor: str) -> bool:
    return any(
        _select(f"SELECT 1 FROM {each} WHERE visitor = ? LIMIT 1", visitor) for each in TABLES
    )


def idle_guests(seconds: float) -> list[str]:
    query = "SELECT visitor FROM guests WHERE last_saved <= ?"
    return [row[0] for row in _select(query, time.time() - seconds)]


def guests_files() -> list[tuple[str, str]]:
    """Each guest's uploads, by hash."""
    return _select("SELECT visitor, sha256 FROM sources JOIN guests USING (visitor)")


def forget(visitor: str) -> None:
    def delete(database: sqlite3.Connection) -> None:
        for table in (*TABLES, "guests"):
            database.execute(f"DELETE FROM {table} WHERE visitor = ?", (visitor,))

    STORE.transact(delete)


def _select(query: str, *values: object) -> list[Any]:
    """Looking at a lesson writes nothing, not even an empty store."""
    return STORE.execute(query, *values) if STORE.is_in_use else []


def _change(query: str, visitor: str, *values: object) -> None:
    """Every write of a visitor comes through here, so that a guest's limits hold for all."""

    def write(database: sqlite3.Connection) -> None:
        database.execute(query, (visitor, *values))
        if limits.is_guest(visitor):
            _hold_to_the_limits(database, visitor)

    STORE.transact(write)


def _hold_to_the_limits(database: sqlite3.Connection, guest: str) -> None:
    """An error undoes the write. One that takes no more room is always let through."""
    database.execute(DROP_OLDEST_RUNS, (guest, limits.RUNS_KEPT))
    size = 0
    for table, row_bytes in TABLES.items():
        query = f"SELECT total({row_bytes}) FROM {table} WHERE visitor = ?"
        size += database.execute(query, (guest,)).fetchone()[0]
    before, in_all = database.execute(GUESTS_BYTES, (guest,)).fetchone()
    if size > before:
        limits.STORED.check(size / 2**20, (in_all - before + size) / 2**20)
    database.execute("REPLACE INTO guests VALUES (?, ?, ?)", (guest, time.time(), size))
