"""Opens the SQLite files of the data folder, and copes when one is damaged or gone."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

from core.base.log import log
from core.base.messages import LabError, Message, storage_error
from core.base.paths import data_folder, home

Result = TypeVar("Result")
MOST_OPEN = 4
DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class SetAsideError(LabError):
    """The file proved damaged and was moved away. The same work can be tried on a new one."""


class OpenFile(NamedTuple):
    connection: sqlite3.Connection
    identity: os.stat_result


losses: dict[Path, Message] = {}  # what happened to a file, for the pages to tell
_open: dict[Path, OpenFile] = {}
_one_at_a_time = threading.Lock()


@contextmanager
def open_database(name: str, format_: int, schema: str) -> Iterator[sqlite3.Connection]:
    """One transaction. Threads queue at a lock, since SQLite's own waiting sleeps and retries."""
    path = home() / name
    try:
        with _one_at_a_time:
            try:
                with _connection(path, format_, schema) as database:
                    yield database
            except sqlite3.Error as error:
                raise _explain(error, path) from None
    except OSError as error:
        raise storage_error(error) from None


def once_more_if_damaged(work: Callable[[], Result]) -> Result:
    """Damage shows only when it is read, which may be in the middle of any transaction."""
    try:
        return work()
    except SetAsideError:
        return work()


def is_in_use(name: str) -> bool:
    """False until something has been stored, so that reading need not create the file."""
    return home() / name in _open or os.path.exists(home() / name)  # noqa: PTH110 (never raises)


def _connection(path: Path, format_: int, schema: str) -> sqlite3.Connection:
    # SQLite would go on writing to a deleted file, and say nothing.
    if path in _open and not (
        path.exists() and os.path.samestat(path.stat(), _open[path].identity)
    ):
        _open.pop(path).connection.close()
        if not path.exists():
            _note_loss(path, LabError("store_deleted", file=path.name))
    if path not in _open:
        if len(_open) == MOST_OPEN:
            _open.pop(next(iter(_open))).connection.close()
        _open[path] = OpenFile(_connect(path, format_, schema), path.stat())
    return _open[path].connection


def _connect(path: Path, format_: int, schema: str) -> sqlite3.Connection:
    data_folder()
    database = sqlite3.connect(path, check_same_thread=False)
    try:
        (found,) = database.execute("PRAGMA user_version").fetchone()
        if found > format_:
            raise LabError("store_newer")
        # With a write-ahead log, a commit outlives a crash of the app without waiting for the disk.
        database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
        if found < format_:
            database.executescript(f"BEGIN; {schema} PRAGMA user_version = {format_}; COMMIT;")
    except (sqlite3.Error, LabError):
        database.close()
        raise
    return database


def _explain(error: sqlite3.Error, path: Path) -> LabError:
    kind = getattr(error, "sqlite_errorname", "")
    if kind.startswith(DAMAGE):
        return _set_aside(path)
    return LabError("disk_full") if kind == "SQLITE_FULL" else LabError("storage", cause=error)


def _set_aside(path: Path) -> SetAsideError:
    """Never deleted: `sqlite3 FILE .recover` can often save most of it."""
    if path in _open:
        _open.pop(path).connection.close()
    aside = f"{path.stem}.damaged-{time.strftime('%Y%m%d')}-{os.urandom(2).hex()}.sqlite"
    for ending in ("", "-wal", "-shm"):
        if (part := path.with_name(path.name + ending)).exists():
            part.rename(path.with_name(aside + ending))
    error = SetAsideError("store_damaged", file=path.name, aside=aside)
    _note_loss(path, error)
    return error


def _note_loss(path: Path, error: LabError) -> None:
    losses[path] = error.message
    log.warning("%s", error)
