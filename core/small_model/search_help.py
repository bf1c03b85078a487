"""A search that makes up for a small model's queries, which are often worded unlike the passage."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from core.base.messages import LabError, Notice, Progress, quietly
from core.retrieval.keywords import without_title_words
from core.retrieval.search import HybridRetriever, Scores

QUESTION_WEIGHT = 0.5  # against the query
RERANKED = 10
RERANKER_WEIGHT = 0.5  # Alone it ranks little better than the search, but it errs elsewhere.

# From a query and some passages to a score for each, between 0 and 1.
Rerank = Callable[[str, list[str]], Scores]


class HelpedRetriever(HybridRetriever):
    question: str  # the user's, if it is to count beside the query
    rerank: Rerank | None

    def scores(self, query: str) -> Scores:
        scores = self._with_the_question(super().scores, query)
        if self.rerank:
            few = np.argsort(-scores, kind="stable")[:RERANKED]
            again = self._with_the_question(partial(self._reranked_scores, few), query)
            scores *= 1 - RERANKER_WEIGHT
            scores[few] += RERANKER_WEIGHT * again
        return scores

    def _with_the_question(self, scores_for: Callable[[str], Scores], query: str) -> Scores:
        scores = scores_for(query)
        if self.question:
            scores += QUESTION_WEIGHT * (scores_for(self.question) - scores)
        return scores

    def _reranked_scores(self, numbers: Iterable[int], query: str) -> Scores:
        assert self.rerank
        texts = [self.passages[n].text for n in numbers]
        return self.rerank(without_title_words(query, self.title), texts)


def with_search_help(
    retriever: HybridRetriever, question: str = "", progress: Progress = quietly
) -> HybridRetriever:
    """It reranks if the retriever's own SearchSpec says so."""
    if not (question or retriever.search.rerank):
        return retriever
    rerank = _reranker(progress) if retriever.search.rerank else None
    return HelpedRetriever(**dict(retriever), question=question, rerank=rerank)


def _reranker(progress: Progress) -> Rerank | None:
    from core.small_model.reranker import open_reranker

    try:
        return open_reranker(progress).scores
    except LabError as error:  # It cannot be fetched, and the search is of use without it.
        progress(Notice(**vars(error.message)), None)
        progress(Notice.of("notice.not_reranked"), None)
        return None
