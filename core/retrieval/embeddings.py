"""Turns text into vectors, so that passages can be found by meaning."""

from abc import abstractmethod
from pathlib import Path

import numpy as np
from langchain.embeddings import Embeddings
from langchain_openai import OpenAIEmbeddings
from numpy.typing import NDArray
from pydantic import SecretStr
from tokenizers import Tokenizer, Truncation

from core.base.downloads import download
from core.base.loaded_once import loaded_once
from core.base.messages import Progress, quietly
from core.base.optional import lacking
from core.base.pinned_models import EMBEDDERS, MINILM, MULTILINGUAL_MINILM
from core.base.texts import Language
from core.models.connection import NO_KEY, Connection
from core.models.faults import PROVIDER_ERRORS, explain
from core.models.settings import BUILTIN, Endpoint
from core.retrieval.bert import Bert

TIMEOUT_SECONDS = 60
# A chunk is little work. On a busy machine a thread for each core mostly waits for the others.
ONNX_THREADS = 2


class Embedder(Embeddings):
    name: str  # Vectors of different embedders must never share a collection.

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]


class LocalEmbedder(Embedder):
    @abstractmethod
    def token_vectors(self, text: str) -> NDArray[np.float32]: ...

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        means = [self.token_vectors(text).mean(axis=0) for text in texts]
        return [(mean / np.linalg.norm(mean)).tolist() for mean in means]


class MiniLM(LocalEmbedder):
    """For English documents."""

    name = f"{MINILM.repo}@{MINILM.revision}"

    def __init__(self, folder: Path) -> None:
        import onnxruntime

        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = ONNX_THREADS
        # Idle threads would keep spinning, on the cores that the built-in model needs next.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self.session = onnxruntime.InferenceSession(
            folder / "onnx" / "model.onnx", options, providers=["CPUExecutionProvider"]
        )

    def token_vectors(self, text: str) -> NDArray[np.float32]:
        tokens = self.tokenizer.encode(text, padding=None, truncation=Truncation(256))
        ids = np.array([tokens.ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        return np.asarray(self.session.run(None, inputs)[0][0])


class MultilingualMiniLM(LocalEmbedder):
    """For Korean documents, on which the English model is little better than chance."""

    name = f"{MULTILINGUAL_MINILM.repo}@{MULTILINGUAL_MINILM.revision}"

    def __init__(self, folder: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self.bert = Bert(folder / "model.safetensors")

    def token_vectors(self, text: str) -> NDArray[np.float32]:
        tokens = self.tokenizer.encode(text, padding=None, truncation=Truncation(128))
        return self.bert.encode(tokens.ids)


class EndpointEmbedder(Embedder):
    def __init__(self, model: str, endpoint: Endpoint) -> None:
        self.name, self.model, self.endpoint = f"{model}@{endpoint.host}", model, endpoint
        self.client = OpenAIEmbeddings(
            model=model,
            base_url=endpoint.url,
            api_key=SecretStr(endpoint.key or NO_KEY),
            http_client=Connection(endpoint).client,
            openai_proxy=None,  # The connection has it.
            timeout=TIMEOUT_SECONDS,
            check_embedding_ctx_length=False,  # It would send token numbers, not text.
        )

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        try:
            return self.client.embed_documents(texts)
        except PROVIDER_ERRORS as error:
            raise explain(error, self.endpoint, self.model, TIMEOUT_SECONDS) from None


@loaded_once
def _local_embedder(language: Language, folder: Path) -> Embedder:
    return MultilingualMiniLM(folder) if language == "ko" else MiniLM(folder)


def open_embedder(
    name: str, language: Language, endpoint: Endpoint | None, progress: Progress = quietly
) -> Embedder:
    if name == BUILTIN:
        if language != "ko" and (error := lacking("onnxruntime")):
            raise error
        return _local_embedder(language, download(EMBEDDERS[language], progress))
    assert endpoint
    return EndpointEmbedder(name, endpoint)
