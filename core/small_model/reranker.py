"""A second opinion on a search's best passages.

An embedder reads the query and a passage apart. A cross-encoder reads them together, which judges
better, and is so much slower that it is given only a few passages.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from core.base.downloads import download
from core.base.loaded_once import loaded_once
from core.base.messages import Progress, quietly
from core.base.pinned_models import RERANKER
from core.retrieval.bert import CrossEncoder

MAX_TOKENS = 384  # of a query and a passage together
MIN_SPREAD = 3.0  # Of two passages that are all but equal, one must not score 0.


class Reranker:
    def __init__(self, folder: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self.model = CrossEncoder(folder / "model.safetensors")

    def scores(self, query: str, passages: list[str]) -> NDArray[np.float64]:
        """From 1 for the best of the passages down to 0."""
        pairs = (
            self.tokenizer.encode((query, passage), padding=None, truncation=Truncation(MAX_TOKENS))
            for passage in passages
        )
        scores = np.array([self.model.score(pair.ids) for pair in pairs])
        return np.asarray(1 - (scores.max() - scores) / max(np.ptp(scores), MIN_SPREAD))


_loaded_once = loaded_once(Reranker)


def open_reranker(progress: Progress = quietly) -> Reranker:
    return _loaded_once(download(RERANKER, progress))
