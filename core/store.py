"""Visitors' runs, in SQLite, so that they outlive a restart."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from core.messages import LabError, storage_error
from core.paths import data_folder, home
from core.trace import Run, read_run

STORE_FORMAT = 1
SCHEMA = f"""
CREATE TABLE IF NOT EXISTS runs (
    visitor TEXT, id TEXT, question TEXT, run BLOB, PRIMARY KEY (visitor, id)
);
PRAGMA user_version = {STORE_FORMAT};
"""


class Listing(NamedTuple):
    id: str
    question: str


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


def _select(query: str, *values: str) -> list[sqlite3.Row]:
    if not (home() / "runs.sqlite").exists():  # Looking at a lesson writes nothing.
        return []
    with _database() as database:
        return database.execute(query, values).fetchall()


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(data_folder() / "runs.sqlite")) as database, database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > STORE_FORMAT:
                raise LabError("store_newer")
            if version == 0:
                database.executescript(SCHEMA)
            yield database
    except sqlite3.Error as error:
        raise LabError("storage", cause=error) from None
    except OSError as error:
        raise storage_error(error) from None
