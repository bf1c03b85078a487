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
from core.retrieval.embeddings import open_embedder
from core.retrieval.keywords import KeywordIndex, without_title_words
from core.settings import Endpoint
from core.trace import Document, SearchSpec

MEANING_WEIGHT = 0.6  # against words
# An agent writes the source's name into its query, and the name alone matches the introduction.
TOPIC_WEIGHT = 0.75  # of the query without that name, against the whole query
CONTENTS_WEIGHT = 0.3  # A contents page matches every query and answers none.
CANDIDATES = 50


class HybridRetriever(BaseRetriever):
    file: str
    chunks: Chunks
    keywords: KeywordIndex
    collection: Chroma | None
    search: SearchSpec

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun
    ) -> list[Hit]:
        chunks = self.chunks.chunks
        scores = self._scores(query)
        if (topic := without_title_words(query, self.chunks.title)) != query:
            scores = TOPIC_WEIGHT * self._scores(topic) + (1 - TOPIC_WEIGHT) * scores
        scores[[chunk.page in self.chunks.contents_pages for chunk in chunks]] *= CONTENTS_WEIGHT
        ranked = np.argsort(-scores, kind="stable")[: self.search.k]
        best = [chunks[n] for n in ranked if scores[n] > self.search.min_share * scores.max()]
        return [
            Hit(chunk.text, metadata={"file": self.file, "page": chunk.page, "start": chunk.start})
            for chunk in best
        ]

    def _scores(self, query: str) -> NDArray[np.float64]:
        by_words, by_meaning = self.keywords.scores(query), self._meaning_scores(query)
        return (1 - MEANING_WEIGHT) * by_words + MEANING_WEIGHT * by_meaning

    def _meaning_scores(self, query: str) -> NDArray[np.float64]:
        """From 1 for the nearest chunk to nearly 0 for the farthest candidate."""
        scores = np.zeros(len(self.chunks.chunks))
        if self.collection is None:
            return scores
        wanted = min(max(CANDIDATES, self.search.k), len(scores))
        found = self.collection.similarity_search_with_score(query, k=wanted)
        nearness = -np.array([distance for _, distance in found])
        nearness += 1e-6 - nearness.min()
        scores[[int(str(hit.id)) for hit, _ in found]] = nearness / nearness.max()
        return scores


def open_retriever(
    document: Document, search: SearchSpec, endpoint: Endpoint | None, progress: Progress = quietly
) -> HybridRetriever:
    """Without `search.embeddings` it searches by BM25 alone."""
    chunks = chunks_of(document, search, progress)
    if chunks.empty_pages:
        pages = ", ".join(map(str, chunks.empty_pages))
        progress(message("notice.empty_pages", file=document.file, pages=pages), None)
    collection = None
    if search.embeddings:
        embedder = open_embedder(search.embeddings, chunks.language, endpoint, progress)
        collection = open_collection(document, search, chunks, embedder, progress)
    return HybridRetriever(
        file=document.file,
        chunks=chunks,
        keywords=KeywordIndex([chunk.text for chunk in chunks.chunks]),
        collection=collection,
        search=search,
    )
