"""The retriever: a search by meaning (Chroma) and a search by words (BM25), added up."""

import numpy as np
from langchain_chroma import Chroma
from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document as Hit
from langchain_core.retrievers import BaseRetriever
from numpy.typing import NDArray

from core.messages import Progress, message, quietly
from core.retrieval.chunks import Chunks, chunks_of
from core.retrieval.collection import open_collection
from core.retrieval.embeddings import Embedder
from core.retrieval.keywords import KeywordIndex
from core.trace import Document, SearchSpec

# How much meaning counts against words. An embedder's opinion of a language that it does not
# know is mostly noise; it may still match a Latin name, or break a tie.
MEANING_WEIGHT = 0.5
FOREIGN_MEANING_WEIGHT = 0.05
CONTENTS_WEIGHT = 0.3  # A contents page matches every query and answers none.
CANDIDATES = 50


class HybridRetriever(BaseRetriever):
    file: str
    chunks: Chunks
    keywords: KeywordIndex
    collection: Chroma | None
    meaning_weight: float
    k: int

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun
    ) -> list[Hit]:
        chunks = self.chunks.chunks
        scores = (1 - self.meaning_weight) * self.keywords.scores(query)
        scores += self.meaning_weight * self._meaning_scores(query)
        scores[[chunk.page in self.chunks.contents_pages for chunk in chunks]] *= CONTENTS_WEIGHT
        best = [chunks[n] for n in np.argsort(-scores, kind="stable")[: self.k] if scores[n] > 0]
        return [
            Hit(chunk.text, metadata={"file": self.file, "page": chunk.page, "start": chunk.start})
            for chunk in best
        ]

    def _meaning_scores(self, query: str) -> NDArray[np.float64]:
        """From 1 for the nearest chunk to nearly 0 for the farthest candidate."""
        scores = np.zeros(len(self.chunks.chunks))
        if self.collection is None:
            return scores
        found = self.collection.similarity_search_with_score(query, k=max(CANDIDATES, self.k))
        nearness = -np.array([distance for _, distance in found])
        nearness += 1e-6 - nearness.min()
        scores[[int(str(hit.id)) for hit, _ in found]] = nearness / nearness.max()
        return scores


def open_retriever(
    document: Document, search: SearchSpec, embedder: Embedder | None, progress: Progress = quietly
) -> HybridRetriever:
    """Without an embedder it searches by BM25 alone."""
    chunks = chunks_of(document, search, progress)
    if chunks.empty_pages:
        pages = ", ".join(map(str, chunks.empty_pages))
        progress(message("notice.empty_pages", file=document.file, pages=pages), None)
    collection, weight = None, 0.0
    if embedder:
        collection = open_collection(document, search, chunks, embedder, progress)
        foreign = chunks.language == "ko" and not embedder.knows_korean
        weight = FOREIGN_MEANING_WEIGHT if foreign else MEANING_WEIGHT
    return HybridRetriever(
        file=document.file,
        chunks=chunks,
        keywords=KeywordIndex([chunk.text for chunk in chunks.chunks]),
        collection=collection,
        meaning_weight=weight,
        k=search.k,
    )
