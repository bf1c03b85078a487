"""Asks a server which models it has and how much they can read, and looks for local servers."""

import re
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import httpx2

from core.base.messages import LabError
from core.models.connection import Connection
from core.models.providers import LOCAL, address_of, name_at
from core.models.settings import Endpoint

LIST_SECONDS = 5.0
LOOK_SECONDS = 0.5  # A server on this machine answers at once, or is not there.
NOT_FOR_CHAT = re.compile(
    r"embed|rerank|moderation|guard|whisper|transcribe|tts|audio|realtime|image|dall-e|sora|veo-"
)
# Each server has its own name for it. The size that a model is loaded with comes first.
CONTEXT_FIELDS = (
    "loaded_context_length",
    "context_length",
    "context_window",
    "max_input_tokens",
    "max_model_len",
    "n_ctx",
)
# Where Ollama and LM Studio tell how their models are loaded.
LOADED_MODELS = ("/api/ps", "/api/v0/models")


def list_models(endpoint: Endpoint, seconds: float = LIST_SECONDS) -> list[str]:
    """The chat models. Some servers list none, and the user can still type a name."""
    listed = _entries(endpoint, f"{endpoint.url}/models", seconds, tell_of_key=True) or {}
    return sorted(name for name in listed if not NOT_FOR_CHAT.search(name.lower()))


def find_local_servers() -> list[str]:
    """The names of the local programs that are running."""

    def is_running(name: str) -> bool:
        url = address_of(name)
        try:
            return _entries(Endpoint(url), f"{url}/models", LOOK_SECONDS) is not None
        except LabError:  # The search for it is off, or its variable holds no address.
            return False

    with ThreadPoolExecutor() as pool:
        answers = pool.map(is_running, LOCAL)
    return [name for name, running in zip(LOCAL, answers, strict=True) if running]


def context_size(endpoint: Endpoint, model: str) -> int | None:
    """In tokens, if the server tells. Ask after a request, when a local one has loaded it."""
    urls = [f"{endpoint.url}/models"]
    if name_at(endpoint.url) in (*LOCAL, None):
        urls += [endpoint.url.removesuffix("/v1") + path for path in LOADED_MODELS]
    for url in urls:
        listed = _entries(endpoint, url, LIST_SECONDS) or {}
        entry = listed.get(model) or listed.get(f"{model}:latest") or {}
        stated = entry | entry["meta"] if isinstance(entry.get("meta"), dict) else entry
        for name in CONTEXT_FIELDS:
            if type(stated.get(name)) is int and stated[name] > 0:
                return int(stated[name])
    return None


def _entries(
    endpoint: Endpoint, url: str, seconds: float, *, tell_of_key: bool = False
) -> dict[str, dict[str, Any]] | None:
    """By the model's name. None if what answered, if anything did, is no list of models."""
    headers = {"authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    query = {}
    if name_at(endpoint.url) == "anthropic":  # Its list is not part of its compatible API.
        headers = {"x-api-key": endpoint.key, "anthropic-version": "2023-06-01"}
        query = {"limit": 1000}
    try:
        with Connection(endpoint).client as client:
            reply = client.get(url, headers=headers, params=query, timeout=seconds)
        if tell_of_key and reply.status_code == httpx2.codes.UNAUTHORIZED:
            raise LabError("wrong_key", host=endpoint.host)
        body = reply.raise_for_status().json()
        entries = body if isinstance(body, list) else body["data" if "data" in body else "models"]
        return {_name(entry): entry for entry in entries or ()}
    except (httpx2.HTTPError, ValueError, KeyError, TypeError, AttributeError):
        return None


def _name(entry: dict[str, Any]) -> str:
    name = str(entry.get("id") or entry["name"])
    return name.removeprefix("models/") if name.startswith("models/gem") else name  # Gemini
