"""Turns text into vectors, so that passages can be found by meaning."""

from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from langchain.embeddings import Embeddings
from langchain_openai import OpenAIEmbeddings
from pydantic import SecretStr
from tokenizers import Tokenizer, Truncation

from core.downloads import download
from core.hub import MINILM
from core.messages import Progress
from core.models.connection import NO_KEY, Connection
from core.models.faults import PROVIDER_ERRORS, explain
from core.settings import BUILTIN, Endpoint

TIMEOUT_SECONDS = 60


class Embedder(Embeddings):
    name: str  # Vectors of different embedders must never share a collection.
    knows_korean: bool

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]


class MiniLM(Embedder):
    name = f"{MINILM.repo}@{MINILM.revision}"
    knows_korean = False

    def __init__(self, folder: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        options = onnxruntime.SessionOptions()
        # Idle threads would keep spinning, on the cores that the built-in model needs next.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self.session = onnxruntime.InferenceSession(
            folder / "onnx" / "model.onnx", options, providers=["CPUExecutionProvider"]
        )

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [self._embed(text) for text in texts]

    def _embed(self, text: str) -> list[float]:
        tokens = self.tokenizer.encode(text, padding=None, truncation=Truncation(256))
        ids = np.array([tokens.ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        vector = self.session.run(None, inputs)[0][0].mean(axis=0)
        return [float(number) for number in vector / np.linalg.norm(vector)]


class EndpointEmbedder(Embedder):
    knows_korean = True

    def __init__(self, model: str, endpoint: Endpoint) -> None:
        self.name, self.model, self.endpoint = f"{model}@{endpoint.host}", model, endpoint
        self.client = OpenAIEmbeddings(
            model=model,
            base_url=endpoint.url,
            api_key=SecretStr(endpoint.key or NO_KEY),
            http_client=Connection(endpoint).client,
            timeout=TIMEOUT_SECONDS,
            check_embedding_ctx_length=False,  # It would send token numbers, not text.
        )

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        try:
            return self.client.embed_documents(texts)
        except PROVIDER_ERRORS as error:
            raise explain(error, self.endpoint, self.model, TIMEOUT_SECONDS) from None


_minilm = cache(MiniLM)


def open_embedder(
    name: str | None, endpoint: Endpoint | None, progress: Progress
) -> Embedder | None:
    if name is None:
        return None
    if name == BUILTIN:
        return _minilm(download(MINILM, progress))
    assert endpoint
    return EndpointEmbedder(name, endpoint)
