"""One Chroma collection for each source, built once."""

import hashlib
import shutil
from collections.abc import Sequence
from pathlib import Path

import chromadb
from chromadb.api import ClientAPI
from chromadb.config import Settings
from langchain_chroma import Chroma

from core.downloads import only_one
from core.messages import Progress, message, quietly
from core.paths import data_folder
from core.retrieval.chunks import hash_prefix
from core.retrieval.embeddings import Embedder
from core.trace import Document, Passage

BATCH = 32

_clients: dict[Path, ClientAPI] = {}  # An open one must be closed before its folder can go.


def open_collection(
    contents: str, passages: Sequence[Passage], embedder: Embedder, progress: Progress
) -> Chroma:
    """`contents` names the passages. The id of each vector is its passage's number."""
    # Named by a hash: Chroma refuses Hangul, and its default collection would mix all sources.
    recipe = f"{contents} {embedder.name}"
    name = hashlib.sha256(recipe.encode()).hexdigest()[:24]
    # A folder each, since two processes must not write to one Chroma database.
    with only_one(name, progress):
        folder = data_folder("indexes", name)
        (folder / "contents").write_text(contents, encoding="utf-8")
        if folder not in _clients:
            _clients[folder] = chromadb.PersistentClient(
                folder, Settings(anonymized_telemetry=False)
            )
        collection = Chroma(
            collection_name=name,
            embedding_function=embedder,
            client=_clients[folder],
            collection_configuration={"hnsw": {"space": "cosine"}},
        )
        complete = folder / "complete"
        if not complete.exists():
            texts = [passage.text for passage in passages]
            for first in range(0, len(texts), BATCH):
                progress(message("doing.indexing", file=passages[first].file), first / len(texts))
                batch = texts[first : first + BATCH]
                # Adding an id again replaces it, so a build that was cut off is simply redone.
                collection.add_texts(batch, ids=[str(first + n) for n in range(len(batch))])
            complete.touch()
    return collection


def delete_collections(document: Document) -> None:
    for contents in data_folder("indexes").glob("*/contents"):
        if hash_prefix(document) in contents.read_text(encoding="utf-8"):
            with only_one(contents.parent.name, quietly):
                if client := _clients.pop(contents.parent, None):
                    client.close()
                shutil.rmtree(contents.parent)
