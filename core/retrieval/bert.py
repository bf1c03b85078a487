"""A BERT encoder in NumPy. It runs the Korean embedder and the reranker without 2 GB of PyTorch."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from threadpoolctl import threadpool_limits

Vectors = NDArray[np.float32]
HEADS = 12  # in every MiniLM
WORDS = "embeddings.word_embeddings.weight"
# A chunk is little work. On a busy machine a thread for each core mostly waits for the others.
THREADS = 1


class Bert:
    prefix, first_position, epsilon = "", 0, 1e-12

    def __init__(self, path: Path) -> None:
        threadpool_limits(THREADS, "blas")  # It holds for the whole process.
        self.file = safe_open(path, "np")
        names = self.file.keys()
        # The word table is four fifths of the file, so its rows are read only when they are used.
        self.weights = {
            name.removeprefix(self.prefix): self.file.get_tensor(name)
            for name in names
            if not name.endswith(WORDS)
        }
        self.layers = sum(name.endswith("self.query.weight") for name in names)

    def encode(self, token_ids: list[int]) -> Vectors:
        """One vector for each token."""
        words = self.file.get_slice(self.prefix + WORDS)
        x: Vectors = np.concatenate([words[token : token + 1] for token in token_ids])
        positions = self.weights["embeddings.position_embeddings.weight"][self.first_position :]
        x += positions[: len(token_ids)]
        x += self.weights["embeddings.token_type_embeddings.weight"][0]
        x = self._normalize(x, "embeddings")
        for number in range(self.layers):
            layer = f"encoder.layer.{number}"
            attended = self._dense(self._attend(x, layer), f"{layer}.attention.output.dense")
            x = self._normalize(x + attended, f"{layer}.attention.output")
            wide = _gelu(self._dense(x, f"{layer}.intermediate.dense"))
            x = self._normalize(x + self._dense(wide, f"{layer}.output.dense"), f"{layer}.output")
        return x

    def _attend(self, x: Vectors, layer: str) -> Vectors:
        query, key, value = (
            self._dense(x, f"{layer}.attention.self.{part}")
            .reshape(len(x), HEADS, -1)
            .swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        shares /= shares.sum(axis=-1, keepdims=True)
        return np.asarray((shares @ value).swapaxes(0, 1).reshape(x.shape))

    def _dense(self, x: Vectors, name: str) -> Vectors:
        return np.asarray(x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"])

    def _normalize(self, x: Vectors, name: str) -> Vectors:
        spread = np.sqrt(x.var(axis=-1, keepdims=True) + self.epsilon)
        x = (x - x.mean(axis=-1, keepdims=True)) / spread
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return np.asarray(x * scale + shift)


class CrossEncoder(Bert):
    """XLM-RoBERTa, which is BERT but for these three, with a head that gives one score."""

    prefix, first_position, epsilon = "roberta.", 2, 1e-5

    def score(self, token_ids: list[int]) -> float:
        summary = np.tanh(self._dense(self.encode(token_ids)[0], "classifier.dense"))
        return float(self._dense(summary, "classifier.out_proj")[0])


def _gelu(x: Vectors) -> Vectors:
    return np.asarray(0.5 * x * (1 + np.tanh(0.7978846 * (x + 0.044715 * x * x * x))))
