"""The providers that the app knows by name. All of them speak the OpenAI protocol.

docs/models.md says what each one supports. To add one, add a row here and a row there.
"""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

QUOTES = "\"'`<>\u2018\u2019\u201c\u201d"
INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff]")  # A web page or a messenger leaves these.


@dataclass(frozen=True)
class NamedProvider:
    title: str
    url: str
    home_page: str  # where to get a key, or the program itself
    model: str = ""  # the default
    key_starts: tuple[str, ...] = ()  # none for a program on this machine, which needs no key
    free_tier: bool = False
    # The free tier's requests a day, as users report them, by a pattern of the model's name.
    free_requests: dict[str, int] = field(default_factory=dict)
    # What its docs rule out for every model. limits.py learns the rest from its refusals.
    refuses: frozenset[str] = frozenset()
    ceilings: dict[str, float] = field(default_factory=dict)

    @property
    def is_hosted(self) -> bool:
        return bool(self.key_starts)


PROVIDERS = {
    "openai": NamedProvider(
        "OpenAI",
        "https://api.openai.com/v1",
        "https://platform.openai.com/api-keys",
        model="gpt-5.4-mini",
        key_starts=("sk-",),
        refuses=frozenset({"max_tokens"}),
    ),
    "gemini": NamedProvider(
        "Gemini",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "https://aistudio.google.com/apikey",
        model="gemini-3.5-flash-lite",
        key_starts=("AIza", "AQ."),
        free_tier=True,
        free_requests={r"gemini-3.*-flash-lite": 500, r"gemini-[\d.]+-flash": 20},
    ),
    "anthropic": NamedProvider(
        "Anthropic",
        "https://api.anthropic.com/v1",
        "https://console.anthropic.com/settings/keys",
        model="claude-haiku-4-5",
        key_starts=("sk-ant-",),
        refuses=frozenset({"logprobs", "reasoning_effort"}),
        ceilings={"temperature": 1},
    ),
    "groq": NamedProvider(
        "Groq",
        "https://api.groq.com/openai/v1",
        "https://console.groq.com/keys",
        model="openai/gpt-oss-20b",
        key_starts=("gsk_",),
        free_tier=True,
        refuses=frozenset({"logprobs"}),
    ),
    "openrouter": NamedProvider(
        "OpenRouter",
        "https://openrouter.ai/api/v1",
        "https://openrouter.ai/keys",
        key_starts=("sk-or-",),
        free_tier=True,
    ),
    "ollama": NamedProvider("Ollama", "http://localhost:11434/v1", "https://ollama.com/download"),
    "lmstudio": NamedProvider("LM Studio", "http://localhost:1234/v1", "https://lmstudio.ai"),
}
HOSTED = [name for name, provider in PROVIDERS.items() if provider.is_hosted]
LOCAL = [name for name in PROVIDERS if name not in HOSTED]


def address_of(name: str) -> str:
    """Empty if the user has turned off the search for this local program."""
    if name in HOSTED:
        return PROVIDERS[name].url
    moved = os.environ.get(f"RAG_LAB_{name.upper()}_URL", "").strip()
    return "" if moved.lower() == "off" else clean_url(moved or PROVIDERS[name].url)


def name_at(url: str) -> str | None:
    """The named provider that an address belongs to."""
    return next((name for name in PROVIDERS if same_server(url, address_of(name))), None)


def provider_at(url: str) -> NamedProvider | None:
    return PROVIDERS.get(name_at(url) or "")


def free_requests_a_day(url: str, model: str) -> int | None:
    known = provider.free_requests if (provider := provider_at(url)) else {}
    return next((most for name, most in known.items() if re.match(name, model)), None)


def is_in_the_cloud(model: str) -> bool:
    """Ollama lists these beside the models on this machine, but runs them on its own servers."""
    return model.lower().endswith((":cloud", "-cloud"))


def same_server(one: str, other: str) -> bool:
    return bool(one and other) and _origin(one) == _origin(other)


def owner_of(key: str) -> NamedProvider | None:
    """The longest start wins, since several begin as OpenAI's does."""
    owners = {start: each for each in PROVIDERS.values() for start in each.key_starts}
    return owners.get(max(filter(key.startswith, owners), key=len, default=""))


def unquoted(pasted: str) -> str:
    return INVISIBLE.sub("", pasted).strip().strip(QUOTES).strip()


def clean_key(pasted: str) -> str:
    """A key is often copied with what stood around it, in a .env file or a curl command."""
    key = unquoted(re.sub(r"^(?:Bearer |(?:export )?\w+_KEY *=)", "", unquoted(pasted)))
    return key.replace(" ", "") if owner_of(key) else key


def clean_url(pasted: str) -> str:
    """The address that `/chat/completions` is added to."""
    url = unquoted(pasted).rstrip("/").removesuffix("/chat/completions")
    for name in HOSTED:
        if same_server(url, PROVIDERS[name].url):
            return PROVIDERS[name].url
    return f"{url}/v1" if re.fullmatch(r"\w+://[^/?#]+", url) else url


def _origin(url: str) -> tuple[object, ...]:
    try:
        parts = urlsplit(url)
        host = "localhost" if parts.hostname in ("127.0.0.1", "::1") else parts.hostname
        return parts.scheme, host, parts.port
    except ValueError:
        return (url,)
