"""One Chroma collection for each source, built once."""

import hashlib
from collections.abc import Sequence

from chromadb.config import Settings
from langchain_chroma import Chroma

from core.downloads import only_one
from core.messages import Progress, message
from core.paths import data_folder
from core.retrieval.embeddings import Embedder
from core.trace import Passage

BATCH = 32


def open_collection(
    contents: str, passages: Sequence[Passage], embedder: Embedder, progress: Progress
) -> Chroma:
    """`contents` names the passages. The id of each vector is its passage's number."""
    # Named by a hash: Chroma refuses Hangul, and its default collection would mix all sources.
    recipe = f"{contents} {embedder.name}"
    name = hashlib.sha256(recipe.encode()).hexdigest()[:24]
    # A folder each, since two processes must not write to one Chroma database.
    folder = data_folder("indexes", name)
    with only_one(name, progress):
        collection = Chroma(
            collection_name=name,
            embedding_function=embedder,
            persist_directory=str(folder),
            client_settings=Settings(anonymized_telemetry=False, is_persistent=True),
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
