"""Chroma's databases on this machine: a folder for each collection, and only a few open at once."""

import shutil
import threading
import time
from pathlib import Path

from core.base.optional import needs
from core.base.paths import data_folder

with needs("chromadb"):
    import chromadb
    from chromadb.api import ClientAPI
    from chromadb.config import Settings

KEPT_OPEN = 12  # Each holds about a dozen files and six threads.

# Chroma keeps a database open as long as it has a client. The latest used come last.
_kept_open: dict[Path, ClientAPI] = {}
_lock = threading.RLock()  # Chroma's table of its open databases is not thread-safe.


def folder_of(name: str) -> Path:
    """A folder each, since two processes must not write to one Chroma database."""
    return max(data_folder("indexes").glob(f"{name}-*"), default=None) or new_folder(name)


def new_folder(name: str) -> Path:
    """Never one that was used before: Chroma remembers a path that failed to open."""
    return data_folder("indexes") / f"{name}-{time.time_ns()}"


def connect(folder: Path) -> ClientAPI:
    with _lock:
        return chromadb.PersistentClient(folder, Settings(anonymized_telemetry=False))


def close(client: ClientAPI) -> None:
    with _lock:
        client.close()  # type: ignore[attr-defined]


def is_open(folder: Path) -> bool:
    return folder in _kept_open


def keep_open(folder: Path) -> None:
    with _lock:
        _kept_open[folder] = _kept_open.pop(folder) if is_open(folder) else connect(folder)
        if len(_kept_open) > KEPT_OPEN:
            close(_kept_open.pop(next(iter(_kept_open))))


def close_all() -> None:
    with _lock:
        while _kept_open:
            close(_kept_open.popitem()[1])


def remove(folder: Path) -> None:
    with _lock:
        if client := _kept_open.pop(folder, None):
            close(client)
    shutil.rmtree(folder, ignore_errors=True)  # Windows keeps a file that a search still has open.
