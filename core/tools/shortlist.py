"""Searches the tools' descriptions, as a retriever searches passages."""

from contextlib import suppress
from functools import lru_cache

import numpy as np

from core.base.optional import MissingPartError
from core.base.texts import Language
from core.models.settings import BUILTIN
from core.retrieval.embeddings import open_embedder
from core.retrieval.keywords import KeywordIndex
from core.runs.spec import ToolCallingSpec

SIZE = 3
MIN_NEARNESS = 0.15  # a cosine. Below it, a description has little to do with the question.


def shortlist(spec: ToolCallingSpec) -> dict[str, float]:
    """The nearest tools, best first. Without the embedder, shared words stand in for meaning."""
    texts = [f"{tool.name}: {tool.description}" for tool in spec.tools]
    # A follow-up such as "And the quarter before?" says little by itself.
    question = " ".join([*(earlier.question for earlier in spec.earlier[-1:]), spec.question])
    if not texts:
        return {}
    scores = KeywordIndex(texts).scores(question)
    if spec.search.embeddings:
        with suppress(MissingPartError):
            vectors = np.array([_vector(text, spec.language) for text in texts])
            scores = vectors @ open_embedder(BUILTIN, spec.language, None).embed_query(question)
    best = np.argsort(-scores, kind="stable")[:SIZE]
    return {spec.tools[n].name: float(scores[n]) for n in best if scores[n] >= MIN_NEARNESS}


@lru_cache(maxsize=128)
def _vector(description: str, language: Language) -> list[float]:
    return open_embedder(BUILTIN, language, None).embed_query(description)
