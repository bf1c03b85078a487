"""One Chroma collection for each source, built once."""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import chromadb
import httpx
from chromadb.api import ClientAPI
from chromadb.config import Settings
from chromadb.errors import ChromaError
from langchain_chroma import Chroma

from core.base.downloads import only_one
from core.base.messages import LabError, Progress, message, quietly
from core.base.paths import data_folder
from core.models.settings import variable
from core.retrieval.chunks import hash_prefix
from core.retrieval.embeddings import Embedder
from core.runs.events import Passage
from core.runs.spec import Document

BATCH = 32
SERVER = "RAG_LAB_CHROMA_URL"

_clients: dict[Path, ClientAPI] = {}  # An open one must be closed before its folder can go.


def open_collection(
    contents: str, passages: Sequence[Passage], embedder: Embedder, progress: Progress
) -> Chroma:
    """`contents` names the passages. The id of each vector is its passage's number."""
    # Named by a hash: Chroma refuses Hangul, and its default collection would mix all sources.
    recipe = f"{contents} {embedder.name}"
    name = hashlib.sha256(recipe.encode()).hexdigest()[:24]
    with only_one(name, progress), server_faults():
        client = _server() or _on_this_machine(name, contents)
        collection = Chroma(
            collection_name=name,
            embedding_function=embedder,
            client=client,
            collection_metadata={"contents": contents},
            collection_configuration={"hnsw": {"space": "cosine"}},
        )
        # It is complete when every passage is in. Adding an id again replaces it, so a build that
        # was cut off, or that another process is making too, is simply redone.
        if client.get_collection(name).count() < len(passages):
            texts = [passage.text for passage in passages]
            for first in range(0, len(texts), BATCH):
                progress(message("doing.indexing", file=passages[first].file), first / len(texts))
                batch = texts[first : first + BATCH]
                collection.add_texts(batch, ids=[str(first + n) for n in range(len(batch))])
    return collection


def delete_collections(document: Document) -> None:
    for contents in data_folder("indexes").glob("*/contents"):
        if hash_prefix(document) in contents.read_text(encoding="utf-8"):
            with only_one(contents.parent.name, quietly):
                if client := _clients.pop(contents.parent, None):
                    client.close()  # type: ignore[attr-defined]
                shutil.rmtree(contents.parent)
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
        if not variable(SERVER):
            raise
        raise LabError("chroma_failed", cause=type(error).__name__) from None


def _server() -> ClientAPI | None:
    return _connect(url) if (url := variable(SERVER)) else None


@cache
def _connect(url: str) -> ClientAPI:
    return chromadb.HttpClient(url, settings=Settings(anonymized_telemetry=False))


def _on_this_machine(name: str, contents: str) -> ClientAPI:
    """A folder each, since two processes must not write to one Chroma database."""
    folder = data_folder("indexes", name)
    (folder / "contents").write_text(contents, encoding="utf-8")
    if folder not in _clients:
        _clients[folder] = chromadb.PersistentClient(folder, Settings(anonymized_telemetry=False))
    return _clients[folder]
