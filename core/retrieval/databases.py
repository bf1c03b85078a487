"""Chroma's databases on this machine: a folder for each collection, and only a few open at once."""

import shutil
import threading
import time
import weakref
from pathlib import Path

from core.base.optional import needs
from core.base.paths import data_folder

with needs("chromadb"):
    import chromadb
    from chromadb.api import ClientAPI
    from chromadb.config import Settings

KEPT_OPEN = 12  # Each holds about a dozen files and six threads.

_lock = threading.RLock()  # Chroma's table of its open databases is not thread-safe.


class Database:
    """Its files stay open for as long as anything holds it."""

    def __init__(self, folder: Path) -> None:
        with _lock:
            self.client = chromadb.PersistentClient(folder, Settings(anonymized_telemetry=False))
        weakref.finalize(self, _close, self.client)


kept_open: dict[Path, Database] = {}  # The latest used come last.


def folder_of(name: str) -> Path:
    """A folder each, since two processes must not write to one Chroma database."""
    return max(data_folder("indexes").glob(f"{name}-*"), default=None) or new_folder(name)


def new_folder(name: str) -> Path:
    """Never one that was used before: Chroma remembers a path that failed to open."""
    return data_folder("indexes") / f"{name}-{time.time_ns()}"


def keep_open(folder: Path, database: Database) -> None:
    with _lock:
        kept_open[folder] = kept_open.pop(folder, database)
        for oldest in list(kept_open)[:-KEPT_OPEN]:
            kept_open.pop(oldest, None)


def remove(folder: Path) -> None:
    kept_open.pop(folder, None)
    shutil.rmtree(folder, ignore_errors=True)  # Windows keeps a file that a search still has open.


def _close(client: ClientAPI) -> None:
    with _lock:
        client.close()  # type: ignore[attr-defined]
