"""The sidebar's model fields, and the Settings that they add up to."""

from collections import defaultdict
from dataclasses import dataclass, field

from core.models.settings import BUILTIN, OPENAI_MODEL, OPENAI_URL, Endpoint, Settings
from core.runs.spec import Provider


@dataclass
class Fields:
    """An empty field leaves the environment's value, or the default, in force."""

    model: str = ""
    url: str = ""
    key: str = field(default="", repr=False)


@dataclass
class ModelChoice:
    provider: Provider | None = None
    fields: dict[Provider, Fields] = field(default_factory=lambda: defaultdict(Fields))

    def settings(self, environment: Settings) -> Settings:
        provider = self.provider or environment.provider
        typed, configured = self.fields[provider], environment.endpoint
        defaults = {"builtin": BUILTIN, "openai": OPENAI_MODEL, "endpoint": ""}
        model = environment.model if provider == environment.provider else defaults[provider]

        endpoint, embeddings = configured, environment.embeddings
        if provider != "builtin":
            configured_url = configured.url if configured else ""
            url = OPENAI_URL if provider == "openai" else typed.url or configured_url
            # The environment's key goes to the environment's server, and to no other.
            if configured and url.rstrip("/") == configured_url.rstrip("/"):
                endpoint = Endpoint(url, typed.key or configured.key)
            else:
                endpoint, embeddings = Endpoint(url, typed.key), BUILTIN
        # A number that suits a hosted API would fill this machine's memory.
        concurrency = environment.concurrency if provider == environment.provider else None
        return Settings(
            provider, typed.model or model, endpoint, environment.prompt, embeddings, concurrency
        )
