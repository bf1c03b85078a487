"""A SQLite file of the data folder, which copes with being damaged or deleted."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from core.base.log import log
from core.base.messages import LabError, Message, storage_error
from core.base.paths import data_folder, home

Result = TypeVar("Result")
DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")

losses: dict[Path, Message] = {}  # what happened to a file, for the pages to tell


class OpenFile(NamedTuple):
    path: Path
    identity: os.stat_result
    connection: sqlite3.Connection


class Database:
    def __init__(self, name: str, format_: int, schema: str) -> None:
        """`schema` makes the tables, and brings a file of an earlier format up to date."""
        self._name, self._format, self._schema = name, format_, schema
        self._open: OpenFile | None = None
        self._lock = threading.Lock()  # SQLite's own waiting would sleep and retry.

    @property
    def is_in_use(self) -> bool:
        """False until something has been stored, so that reading need not create the file."""
        path = home() / self._name
        return bool(self._open and self._open.path == path) or os.path.exists(path)  # noqa: PTH110 (never raises)

    def execute(self, query: str, *values: object) -> list[Any]:
        return self.transact(lambda connection: connection.execute(query, values).fetchall())

    def transact(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        """An error undoes all of `work`. If the file proves damaged, it is done in a new one."""
        path = home() / self._name
        try:
            with self._lock:
                try:
                    with self._connection(path) as connection:
                        return work(connection)
                except sqlite3.Error as error:
                    if not _kind(error).startswith(DAMAGE):
                        raise
                self._set_aside(path)
                with self._connection(path) as connection:
                    return work(connection)
        except sqlite3.Error as error:
            is_full = _kind(error) == "SQLITE_FULL"
            raise (LabError("disk_full") if is_full else LabError("storage", cause=error)) from None
        except OSError as error:
            raise storage_error(error) from None

    def _connection(self, path: Path) -> sqlite3.Connection:
        # SQLite would go on writing to a deleted file, and say nothing.
        if self._open and path.exists() and os.path.samestat(path.stat(), self._open.identity):
            return self._open.connection
        if self._open and self._open.path == path and not path.exists():
            _note_loss(path, LabError("store_deleted", file=path.name))
        self._close()
        data_folder()
        connection = sqlite3.connect(path, check_same_thread=False)
        try:
            self._bring_up_to_date(connection)
        except (sqlite3.Error, LabError):
            connection.close()
            raise
        self._open = OpenFile(path, path.stat(), connection)
        return connection

    def _bring_up_to_date(self, connection: sqlite3.Connection) -> None:
        (found,) = connection.execute("PRAGMA user_version").fetchone()
        if found > self._format:
            raise LabError("store_newer")
        # With a write-ahead log, a commit outlives a crash of the app without waiting for the disk.
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
        if found < self._format:
            upgrade = f"BEGIN; {self._schema} PRAGMA user_version = {self._format}; COMMIT;"
            connection.executescript(upgrade)

    def _close(self) -> None:
        if self._open:
            self._open.connection.close()
        self._open = None

    def _set_aside(self, path: Path) -> None:
        """Never deleted: `sqlite3 FILE .recover` can often save most of it."""
        self._close()
        aside = f"{path.stem}.damaged-{time.strftime('%Y%m%d')}-{os.urandom(2).hex()}.sqlite"
        for ending in ("", "-wal", "-shm"):
            if (part := path.with_name(path.name + ending)).exists():
                part.rename(path.with_name(aside + ending))
        _note_loss(path, LabError("store_damaged", file=path.name, aside=aside))


def _kind(error: sqlite3.Error) -> str:
    return getattr(error, "sqlite_errorname", "")


def _note_loss(path: Path, error: LabError) -> None:
    losses[path] = error.message
    log.warning("%s", error)
