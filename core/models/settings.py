"""Which model to use, from the environment or from the sidebar."""

import io
import os
from contextlib import AbstractContextManager, chdir, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, get_args
from urllib.parse import urlsplit

from core.base.messages import BadInputError
from core.base.paths import ASSETS
from core.base.pinned_models import GRANITE, GRANITE_LARGE, QWEN, LocalModel, size_in_words
from core.models import hub
from core.models.providers import PROVIDERS, clean_key, clean_url, owner_of, provider_at
from core.runs.live_run import LiveRun
from core.runs.spec import ModelSpec, PromptStyle, Provider

BUILTIN, BUILTIN_LARGE, BUILTIN_QWEN = "builtin", "builtin-large", "builtin-qwen"
BUILTIN_MODELS = {BUILTIN: GRANITE, BUILTIN_LARGE: GRANITE_LARGE, BUILTIN_QWEN: QWEN}
OPENAI_URL = PROVIDERS["openai"].url
OPENAI_MODEL = PROVIDERS["openai"].model
ENDPOINT_CONCURRENCY = 4
MAX_CONCURRENCY = 16


@dataclass(frozen=True)
class Endpoint:
    """A server that speaks the OpenAI protocol. Its address and key may be given as pasted."""

    url: str
    key: str = field(default="", repr=False)
    slot: int | None = None  # on a built-in server that has several
    engine: str | None = None  # what a built-in server runs on, with its version

    def __post_init__(self) -> None:
        object.__setattr__(self, "url", clean_url(self.url))  # The class is frozen.
        object.__setattr__(self, "key", clean_key(self.key))
        try:
            parts = urlsplit(self.url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid or " " in self.url or not self.url.isprintable():
            raise BadInputError("bad_url")
        if not (self.key.isascii() and self.key.isprintable()):
            raise BadInputError("bad_key")

    @property
    def host(self) -> str:
        """The address without any password in it, for messages."""
        return urlsplit(self.url).netloc.rpartition("@")[2]

    def check_key(self) -> None:
        """A hosted provider needs a key, and must not be given another company's."""
        provider, owner = provider_at(self.url), owner_of(self.key)
        if not (provider and provider.is_hosted):
            return
        if not self.key:
            raise BadInputError("no_key")
        if owner and owner is not provider:
            raise BadInputError("anothers_key", owner=owner.title, title=provider.title)


class Seat(Protocol):
    """A student's share of the class's model."""

    def turn(self, live: LiveRun, at_once: int) -> AbstractContextManager[None]: ...
    def reserve(self, tokens: int) -> None: ...
    def settle(self, difference: int) -> None: ...


@dataclass(frozen=True)
class Settings:
    provider: Provider = "builtin"
    model: str = BUILTIN  # for the built-in server, one of BUILTIN_MODELS, hf:… or a file's path
    endpoint: Endpoint | None = None
    prompt: PromptStyle | None = None  # None picks the style that suits the provider
    embeddings: str = BUILTIN  # empty for keywords alone
    concurrency: int | None = None  # None picks the number that suits the provider
    seat: Seat | None = field(default=None, compare=False)

    @property
    def at_once(self) -> int:
        """The most runs of a batch that are under way together."""
        return self.concurrency or (1 if self.provider == "builtin" else ENDPOINT_CONCURRENCY)

    @property
    def style(self) -> PromptStyle:
        """The help of `small` was tuned on Granite, so the hub's other models get it if asked."""
        is_helped = self.provider == "builtin" and not self.is_untried
        return self.prompt or ("small" if is_helped else "standard")

    @property
    def hub_model(self) -> LocalModel | None:
        """The model that the app fetches, if the built-in server is to load one from the hub."""
        if self.provider != "builtin":
            return None
        return BUILTIN_MODELS.get(self.model) or hub.named(self.model)

    @property
    def is_untried(self) -> bool:
        """A model from the hub that this project has not measured. Granite can stand in for it."""
        return self.hub_model not in (None, GRANITE, GRANITE_LARGE)

    @property
    def slowness(self) -> float:
        """Against the default built-in model. On a processor, time grows with the weights."""
        return max((self.hub_model or GRANITE).size / GRANITE.size, 1)

    @property
    def gguf(self) -> Path | None:
        """The user's own model file, if the built-in server is to load one."""
        own = self.provider == "builtin" and not self.hub_model
        return Path(self.model).expanduser() if own else None

    @property
    def model_spec(self) -> ModelSpec:
        if self.provider != "builtin":
            return ModelSpec(provider=self.provider, name=self.model)
        name = self.hub_model.name if self.hub_model else Path(self.model).stem
        return ModelSpec(provider="builtin", name=name)

    def check(self) -> None:
        """Refuse at once what could only fail later."""
        if self.provider == "openai" and not (self.endpoint and self.endpoint.key):
            raise BadInputError("no_key")
        if self.provider != "builtin" and self.endpoint:
            self.endpoint.check_key()
        if not self.model:
            raise BadInputError("no_model_name")
        if self.provider == "builtin" and self.model.startswith(hub.PREFIX):
            hub.check(self.model)
        if self.hub_model:
            _check_memory(self.hub_model)
        if self.gguf:
            try:
                with self.gguf.open("rb") as file:
                    magic = file.read(4)
            except (OSError, ValueError):
                raise BadInputError("no_file", file=self.gguf.name) from None
            if magic != b"GGUF":
                raise BadInputError("not_gguf", file=self.gguf.name)


def _check_memory(model: LocalModel) -> None:
    if not model.memory:
        return
    import psutil  # No user of the default model waits for this import.

    if (total := psutil.virtual_memory().total) < model.memory:
        sizes = {"needed": size_in_words(model.memory), "total": size_in_words(total)}
        raise BadInputError("no_memory", name=model.name, **sizes)


def load_env_file() -> None:
    """Read ./.env. Variables that are already set win."""
    path = Path(".env")
    if path.is_file():
        from dotenv import load_dotenv  # Only a user who has the file waits for these imports.

        from core.base.decoding import decode

        data = path.read_bytes()
        load_dotenv(stream=io.StringIO(decode(data, path.name)))
        try:
            data.decode("utf-8")
        except UnicodeDecodeError:
            _hide_env_file_from_chroma()


def _hide_env_file_from_chroma() -> None:
    """Chroma reads ./.env as UTF-8 while it is imported. PowerShell writes UTF-16."""
    with chdir(ASSETS), suppress(ImportError):
        from chromadb.config import Settings as ChromaSettings

        ChromaSettings.model_config["env_file"] = None


def variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def web_search_is_on() -> bool:
    return variable("RAG_LAB_WEB_SEARCH").lower() in ("on", "1", "true", "yes")


def from_environment() -> Settings:
    key, url = variable("OPENAI_API_KEY"), variable("OPENAI_BASE_URL")
    endpoint = Endpoint(url or OPENAI_URL, key) if key or url else None
    named = provider_at(endpoint.url) if endpoint else None
    default = (named and named.model) or OPENAI_MODEL
    model = variable("RAG_LAB_MODEL") or (default if endpoint else BUILTIN)
    embeddings = variable("RAG_LAB_EMBEDDINGS") or BUILTIN

    styles: dict[str, PromptStyle | None] = {"": None} | {s: s for s in get_args(PromptStyle)}
    style = variable("RAG_LAB_PROMPT")
    if style not in styles:
        raise BadInputError("bad_prompt_style", value=style)

    # Some servers name their model after its file, so with a URL set, the file must exist here.
    is_gguf = model.lower().endswith(".gguf") and (not url or Path(model).expanduser().is_file())
    is_on_hub = hub.NAME.fullmatch(model) or (model.startswith(hub.PREFIX) and not url)
    provider: Provider = "endpoint" if url else "openai"
    if model in BUILTIN_MODELS or is_gguf or is_on_hub:
        provider = "builtin"
    elif not endpoint:
        raise BadInputError("no_endpoint", variable="RAG_LAB_MODEL", value=model)
    if embeddings != BUILTIN and not endpoint:
        raise BadInputError("no_endpoint", variable="RAG_LAB_EMBEDDINGS", value=embeddings)
    return Settings(provider, model, endpoint, styles[style], embeddings, _concurrency())


def _concurrency() -> int | None:
    value = variable("RAG_LAB_CONCURRENCY")
    if value and value not in map(str, range(1, MAX_CONCURRENCY + 1)):
        raise BadInputError("bad_concurrency", value=value, limit=MAX_CONCURRENCY)
    return int(value) if value else None
