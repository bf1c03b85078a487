"""The retriever: a search by meaning (Chroma) and a search by words (BM25), added up."""

from collections.abc import Sequence

import numpy as np
from langchain_chroma import Chroma
from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document as Hit
from langchain_core.retrievers import BaseRetriever
from numpy.typing import NDArray

from core.base.messages import Notice, Progress, quietly
from core.models.settings import Endpoint
from core.retrieval.chunks import chunks_name, chunks_of
from core.retrieval.embeddings import open_embedder
from core.retrieval.index import open_collection, server_faults
from core.retrieval.keywords import KeywordIndex, without_title_words
from core.runs.events import Passage
from core.runs.spec import Document, SearchSpec

# Against words. The Korean embedder is the weaker one.
MEANING_WEIGHTS = {"en": 0.75, "ko": 0.5}
# An agent writes the source's name into its query, and the name alone matches the introduction.
TOPIC_WEIGHT = 0.75  # of the query without that name, against the whole query
CONTENTS_WEIGHT = 0.3  # A contents page matches every query and answers none.
CANDIDATES = 50
# Among a few chunks the farthest may be all but as near as the nearest, and must not score 0.
FEW_CHUNKS, MIN_SPREAD = 10, 0.3  # a cosine distance


class HybridRetriever(BaseRetriever):
    passages: list[Passage]
    on_contents_page: list[bool]
    title: str
    meaning_weight: float
    keywords: KeywordIndex
    collection: Chroma | None
    search: SearchSpec

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun
    ) -> list[Hit]:
        scores = self._scores(query)
        if (topic := without_title_words(query, self.title)) != query:
            scores = TOPIC_WEIGHT * self._scores(topic) + (1 - TOPIC_WEIGHT) * scores
        scores[self.on_contents_page] *= CONTENTS_WEIGHT
        ranked = np.argsort(-scores, kind="stable")[: self.search.k]
        enough = self.search.min_share * scores.max()
        best = [self.passages[n] for n in ranked if scores[n] > enough]
        return [Hit(found.text, metadata=found.model_dump(exclude={"text"})) for found in best]

    def _scores(self, query: str) -> NDArray[np.float64]:
        by_words, by_meaning = self.keywords.scores(query), self._meaning_scores(query)
        return (1 - self.meaning_weight) * by_words + self.meaning_weight * by_meaning

    def _meaning_scores(self, query: str) -> NDArray[np.float64]:
        """From 1 for the nearest chunk to nearly 0 for the farthest candidate."""
        scores = np.zeros(len(self.passages))
        if self.collection is None:
            return scores
        wanted = min(max(CANDIDATES, self.search.k), len(scores))
        with server_faults():
            found = self.collection.similarity_search_with_score(query, k=wanted)
        behind = np.array([distance for _, distance in found])
        behind -= behind.min()
        spread = max(behind.max(), MIN_SPREAD if wanted < FEW_CHUNKS else 0) + 1e-6
        scores[[int(str(hit.id)) for hit, _ in found]] = 1 - behind / spread
        return scores


def open_retriever(
    document: Document,
    search: SearchSpec,
    endpoint: Endpoint | None,
    progress: Progress = quietly,
    more: Sequence[Document] = (),
) -> HybridRetriever:
    """Without `search.embeddings` it searches by BM25 alone. `more` share its collection."""
    cut = {each: chunks_of(each, search, progress) for each in (document, *more)}
    passages, on_contents_page = [], []
    for each, chunks in cut.items():
        passages += [Passage(file=each.file, **chunk.model_dump()) for chunk in chunks.chunks]
        on_contents_page += [chunk.page in chunks.contents_pages for chunk in chunks.chunks]
        if chunks.empty_pages:
            pages = ", ".join(map(str, chunks.empty_pages))
            progress(Notice.of("notice.empty_pages", file=each.file, pages=pages), None)

    language, collection = cut[document].language, None
    if search.embeddings:
        embedder = open_embedder(search.embeddings, language, endpoint, progress)
        contents = " ".join(chunks_name(each, search) for each in cut)
        collection = open_collection(contents, passages, embedder, progress)
    return HybridRetriever(
        passages=passages,
        on_contents_page=on_contents_page,
        title="" if more else cut[document].title,  # Among several, a title tells them apart.
        meaning_weight=MEANING_WEIGHTS[language],
        keywords=KeywordIndex([passage.text for passage in passages]),
        collection=collection,
        search=search,
    )
