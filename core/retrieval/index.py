"""One Chroma collection for each source, built once, and again if its files are damaged."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import httpx

from core.base.downloads import only_one
from core.base.log import log_failure
from core.base.messages import LabError, Progress, message, quietly
from core.base.optional import needs
from core.base.paths import data_folder
from core.models.settings import variable
from core.retrieval import databases
from core.retrieval.chunks import hash_prefix
from core.retrieval.databases import Database
from core.retrieval.embeddings import Embedder
from core.runs.events import Passage
from core.runs.spec import Document

with needs("chromadb"):
    import chromadb
    from chromadb.api import ClientAPI
    from chromadb.config import Settings
    from chromadb.errors import ChromaError
    from langchain_chroma import Chroma

BATCH = 32
SERVER = "RAG_LAB_CHROMA_URL"
ON_A_SERVER = {"space": "cosine"}
# Past sync_threshold Chroma moves the vectors from SQLite to files of its own, which it cannot
# write under a Windows path with Hangul.
ON_THIS_MACHINE = {"space": "cosine", "sync_threshold": 10**9}


@dataclass(frozen=True)
class Index:
    """It holds no file open, so any number of them can be kept."""

    contents: str  # It names the passages. The id of each vector is its passage's number.
    passages: Sequence[Passage]
    embedder: Embedder

    @property
    def name(self) -> str:
        """A hash: Chroma refuses Hangul, and its default collection would mix all sources."""
        return hashlib.sha256(f"{self.contents} {self.embedder.name}".encode()).hexdigest()[:24]

    def build(self, progress: Progress = quietly) -> None:
        with server_faults():
            if server := _server():
                with only_one(self.name, progress):
                    self._fill(server, ON_A_SERVER, progress)
            else:
                self._open(progress)

    def distances(self, query: str, count: int) -> dict[int, float]:
        """Of the nearest passages, by their numbers."""
        with server_faults():
            if not (client := _server()):
                folder = databases.folder_of(self.name)
                database = databases.kept_open.get(folder) or self._open(quietly)
                client = database.client
            found = self._in(client).similarity_search_with_score(query, k=count)
        return {int(str(hit.id)): distance for hit, distance in found}

    def _in(self, client: ClientAPI) -> Chroma:
        return Chroma(
            self.name, self.embedder, client=client, create_collection_if_not_exists=False
        )

    def _open(self, progress: Progress) -> Database:
        with only_one(self.name, progress):
            folder = databases.folder_of(self.name)
            try:
                return self._fill_folder(folder, progress)
            except ChromaError as error:
                log_failure("Opening an index", error)
            databases.remove(folder)
            return self._fill_folder(databases.new_folder(self.name), progress)

    def _fill_folder(self, folder: Path, progress: Progress) -> Database:
        folder.mkdir(exist_ok=True)
        (folder / "contents").write_text(self.contents, encoding="utf-8")
        database = Database(folder)
        self._fill(database.client, ON_THIS_MACHINE, progress)
        databases.keep_open(folder, database)
        return database

    def _fill(self, client: ClientAPI, hnsw: Any, progress: Progress) -> None:
        stored = client.get_or_create_collection(
            self.name,
            configuration={"hnsw": hnsw},
            metadata={"contents": self.contents},
            embedding_function=None,
        )
        # It is complete when every passage is in. Adding an id again replaces it, so a build that
        # was cut off, or that another process is making too, is simply redone.
        if stored.count() < len(self.passages):
            collection, total = self._in(client), len(self.passages)
            for first in range(0, total, BATCH):
                batch = self.passages[first : first + BATCH]
                progress(message("doing.indexing", file=batch[0].file), first / total)
                ids = [str(first + n) for n in range(len(batch))]
                collection.add_texts([passage.text for passage in batch], ids=ids)
        stored.query(stored.peek(1)["embeddings"])  # Damage shows now, and not in a search.


def delete_collections(document: Document) -> None:
    for contents in data_folder("indexes").glob("*/contents"):
        if hash_prefix(document).encode() in contents.read_bytes():
            with only_one(contents.parent.name.partition("-")[0], quietly):
                databases.remove(contents.parent)
    with server_faults():
        server = _server()
        for collection in server.list_collections() if server else ():
            if server and hash_prefix(document) in (collection.metadata or {}).get("contents", ""):
                server.delete_collection(collection.name)


@contextmanager
def server_faults() -> Iterator[None]:
    try:
        yield
    except (httpx.HTTPError, ChromaError, ValueError) as error:
        if variable(SERVER):
            raise LabError("chroma_failed", cause=type(error).__name__) from None
        if not isinstance(error, ChromaError):
            raise
        log_failure("Using an index", error)
        databases.kept_open.clear()  # Each is checked when it is next opened.
        raise LabError("index_failed") from None


def _server() -> ClientAPI | None:
    return _connect(url) if (url := variable(SERVER)) else None


@cache
def _connect(url: str) -> ClientAPI:
    return chromadb.HttpClient(url, settings=Settings(anonymized_telemetry=False))
