"""Visitors' runs, sources, progress and kept values, in SQLite, so that they outlive a restart."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from core.base.messages import LabError, storage_error
from core.base.paths import data_folder, home
from core.base.texts import Language
from core.runs.run import Run, read_run
from core.runs.spec import Document, ToolSpec, is_table

STORE_FORMAT = 3
# Each format so far only adds tables, so this also brings an older store up to date.
SCHEMA = """
CREATE TABLE IF NOT EXISTS runs (
    visitor TEXT, id TEXT, question TEXT, run BLOB, PRIMARY KEY (visitor, id)
);
CREATE TABLE IF NOT EXISTS sources (
    visitor TEXT, file TEXT, sha256 TEXT, language TEXT, name TEXT, description TEXT,
    PRIMARY KEY (visitor, file)
);
CREATE TABLE IF NOT EXISTS progress (
    visitor TEXT, item TEXT, mark TEXT, PRIMARY KEY (visitor, item)
);
CREATE TABLE IF NOT EXISTS kept (
    visitor TEXT, topic TEXT, name TEXT, json TEXT, PRIMARY KEY (visitor, topic, name)
);
"""

_one_at_a_time = threading.Lock()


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
    with _database() as database:
        database.execute(
            "INSERT INTO runs VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET run = excluded.run",
            (visitor, run.id, run.spec.question, run.model_dump_json().encode()),
        )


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
    with _database() as database:
        database.execute(
            "INSERT INTO sources VALUES (?1, ?2, ?3, ?4, ?5, ?6)"
            " ON CONFLICT DO UPDATE SET sha256 = ?3, language = ?4, name = ?5, description = ?6",
            (visitor, *source),
        )


def delete_source(visitor: str, file: str) -> None:
    with _database() as database:
        database.execute("DELETE FROM sources WHERE visitor = ? AND file = ?", (visitor, file))


def owners(sha256: str) -> set[str]:
    return {row[0] for row in _select("SELECT visitor FROM sources WHERE sha256 = ?", sha256)}


def load_progress(visitor: str) -> dict[str, str]:
    rows = _select("SELECT item, mark FROM progress WHERE visitor = ?", visitor)
    return {row[0]: row[1] for row in rows}


def save_progress(visitor: str, item: str, mark: str) -> None:
    with _database() as database:
        database.execute("REPLACE INTO progress VALUES (?, ?, ?)", (visitor, item, mark))


def clear_progress(visitor: str) -> None:
    with _database() as database:
        database.execute("DELETE FROM progress WHERE visitor = ?", (visitor,))


def load_kept(visitor: str, topic: str) -> dict[str, str]:
    """Each value as JSON, by its name, in the order in which they were last set."""
    query = "SELECT name, json FROM kept WHERE visitor = ? AND topic = ? ORDER BY rowid"
    return {row[0]: row[1] for row in _select(query, visitor, topic)}


def save_kept(visitor: str, topic: str, name: str, json: str) -> None:
    with _database() as database:
        database.execute("REPLACE INTO kept VALUES (?, ?, ?, ?)", (visitor, topic, name, json))


def delete_kept(visitor: str, topic: str, name: str) -> None:
    query = "DELETE FROM kept WHERE visitor = ? AND topic = ? AND name = ?"
    with _database() as database:
        database.execute(query, (visitor, topic, name))


def _select(query: str, *values: str) -> list[sqlite3.Row]:
    if not (home() / "runs.sqlite").exists():  # Looking at a lesson writes nothing.
        return []
    with _database() as database:
        return database.execute(query, values).fetchall()


def _database() -> AbstractContextManager[sqlite3.Connection]:
    return open_database("runs.sqlite", STORE_FORMAT, SCHEMA)


@contextmanager
def open_database(name: str, format_: int, schema: str) -> Iterator[sqlite3.Connection]:
    """One transaction. Threads queue at a lock, since SQLite's own waiting sleeps and retries."""
    try:
        with _one_at_a_time, _connection(home() / name, format_, schema) as database:
            yield database
    except sqlite3.Error as error:
        raise LabError("storage", cause=error) from None
    except OSError as error:
        raise storage_error(error) from None


@lru_cache(maxsize=4)
def _connection(path: Path, format_: int, schema: str) -> sqlite3.Connection:
    data_folder()
    database = sqlite3.connect(path, check_same_thread=False)
    (found,) = database.execute("PRAGMA user_version").fetchone()
    if found > format_:
        database.close()
        raise LabError("store_newer")
    # With a write-ahead log, a commit outlives a crash of the app without waiting for the disk.
    database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
    if found < format_:
        database.executescript(f"{schema} PRAGMA user_version = {format_};")
    return database
