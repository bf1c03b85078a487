"""The retriever: a search by meaning (Chroma) and a search by words (BM25), added up."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document as Hit
from langchain_core.retrievers import BaseRetriever
from numpy.typing import NDArray

from core.base.messages import BadInputError, Notice, Progress, quietly
from core.base.optional import MissingPartError
from core.base.texts import Language
from core.models.settings import Endpoint
from core.retrieval.chunk_format import Chunks
from core.retrieval.chunks import chunks_name, chunks_of
from core.retrieval.keywords import KeywordIndex, keyword_index, without_title_words
from core.retrieval.library import find_document
from core.runs.events import Passage
from core.runs.spec import Document, SearchSpec, is_pdf

# Against words. The Korean embedder is the weaker one.
MEANING_WEIGHTS = {"en": 0.75, "ko": 0.5}
# An agent writes the source's name into its query, and the name alone matches the introduction.
TOPIC_WEIGHT = 0.75  # of the query without that name, against the whole query
CONTENTS_WEIGHT = 0.3  # A contents page matches every query and answers none.
CANDIDATES = 50
# Among a few chunks the farthest may be all but as near as the nearest, and must not score 0.
FEW_CHUNKS, MIN_SPREAD = 10, 0.3  # a cosine distance
PAGES_NAMED = 20

Scores = NDArray[np.float64]
# From a query and a count to that many nearest passages' distances, by their numbers.
Distances = Callable[[str, int], dict[int, float]]


class HybridRetriever(BaseRetriever):
    passages: list[Passage]
    on_contents_page: list[bool]
    title: str
    meaning_weight: float
    keywords: KeywordIndex
    distances: Distances | None
    search: SearchSpec

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun
    ) -> list[Hit]:
        scores = self.scores(query)
        scores[self.keywords.begins_an_article(query)] += 1
        scores[self.on_contents_page] *= CONTENTS_WEIGHT
        ranked = np.argsort(-scores, kind="stable")[: self.search.k]
        enough = self.search.min_share * scores.max()
        best = [self.passages[n] for n in ranked if scores[n] > enough]
        return [Hit(found.text, metadata=found.model_dump(exclude={"text"})) for found in best]

    def scores(self, query: str) -> Scores:
        scores = self._added_up(query)
        if (topic := without_title_words(query, self.title)) == query:
            return scores
        return TOPIC_WEIGHT * self._added_up(topic) + (1 - TOPIC_WEIGHT) * scores

    def _added_up(self, query: str) -> Scores:
        by_words, by_meaning = self.keywords.scores(query), self._meaning_scores(query)
        return (1 - self.meaning_weight) * by_words + self.meaning_weight * by_meaning

    def _meaning_scores(self, query: str) -> Scores:
        """From 1 for the nearest chunk to nearly 0 for the farthest candidate."""
        scores = np.zeros(len(self.passages))
        if self.distances is None:
            return scores
        wanted = min(max(CANDIDATES, self.search.k), len(scores))
        found = self.distances(query, wanted)
        behind = np.array([*found.values()])
        behind -= behind.min()
        spread = max(behind.max(), MIN_SPREAD if wanted < FEW_CHUNKS else 0) + 1e-6
        scores[[*found]] = 1 - behind / spread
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
        for notice in _what_was_not_read(each.file, chunks):
            progress(notice, None)

    language, distances = cut[document].language, None
    try:
        if search.embeddings:
            distances = _by_meaning([*cut], passages, search, language, endpoint, progress)
    except MissingPartError as error:
        progress(Notice(**vars(error.message)), None)
    return HybridRetriever(
        passages=passages,
        on_contents_page=on_contents_page,
        title="" if more else cut[document].title,  # Among several, a title tells them apart.
        meaning_weight=MEANING_WEIGHTS[language],
        keywords=keyword_index(tuple(passage.text for passage in passages)),
        distances=distances,
        search=search,
    )


def _by_meaning(
    documents: Sequence[Document],
    passages: Sequence[Passage],
    search: SearchSpec,
    language: Language,
    endpoint: Endpoint | None,
    progress: Progress,
) -> Distances:
    # A search by words alone needs neither, and Chroma may not load on this computer.
    from core.retrieval.embeddings import open_embedder
    from core.retrieval.index import Index

    embedder = open_embedder(str(search.embeddings), language, endpoint, progress)
    index = Index(" ".join(chunks_name(each, search) for each in documents), passages, embedder)
    index.build(progress)

    def distances(query: str, count: int) -> dict[int, float]:
        for each in documents:
            if not find_document(each):  # It was deleted, and its index must not come back.
                raise BadInputError("no_file", file=each.file)
        return index.distances(query, count)

    return distances


def _what_was_not_read(file: str, chunks: Chunks) -> Iterator[Notice]:
    if chunks.empty_pages:
        yield Notice.of("notice.empty_pages", file=file, pages=_listed(chunks.empty_pages))
    if pages := chunks.unreadable_pages:
        yield Notice.of("notice.unreadable_pages", file=file, pages=_listed(pages))
    if chunks.picture_pages and is_pdf(file):
        yield Notice.of("notice.picture_pages", file=file, pages=_listed(chunks.picture_pages))
    elif chunks.picture_pages:
        yield Notice.of("notice.pictures", file=file)


def _listed(pages: Sequence[int]) -> str:
    return ", ".join(map(str, pages[:PAGES_NAMED])) + ", …" * (len(pages) > PAGES_NAMED)
