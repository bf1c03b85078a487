"""The sidebar's model fields, and the Settings that they add up to."""

import re
from collections.abc import MutableMapping
from typing import Any

from core.base.messages import Message
from core.models.providers import (
    HOSTED,
    PROVIDERS,
    address_of,
    clean_key,
    clean_url,
    name_at,
    same_server,
    unquoted,
)
from core.models.settings import BUILTIN, Endpoint, Settings
from core.runs.spec import Provider

ANOTHER_SERVER = "endpoint"
EVERY_CHOICE = [BUILTIN, *PROVIDERS, ANOTHER_SERVER]


def configured_name(environment: Settings) -> str:
    """The choice that the environment's variables amount to."""
    if environment.provider == "builtin" or not environment.endpoint:
        return BUILTIN
    return name_at(environment.endpoint.url) or ANOTHER_SERVER


class ModelChoice:
    """An empty field leaves the environment's value, or the default, in force.

    `kept` outlives a restart, so it gets no secret. A key stays in memory, beside the address
    that it was typed for, and goes to no other.
    """

    def __init__(self, kept: MutableMapping[str, Any] | None = None) -> None:
        self._kept = {} if kept is None else kept
        self._whole_urls: dict[str, str] = {}  # with any password that they hold
        self._keys: dict[str, tuple[str, str]] = {}  # by the choice: an address, and its key
        # The models of the last server asked, or why it would not list them.
        self.listed: dict[Endpoint, list[str] | Message] = {}

    @property
    def chosen(self) -> str | None:
        name = self._kept.get("provider")
        return name if name in EVERY_CHOICE else None

    def choose(self, name: str | None) -> None:
        self._kept["provider"] = name

    def name(self, environment: Settings) -> str:
        return self.chosen or configured_name(environment)

    def typed_model(self, name: str) -> str:
        return str(self._kept.get(f"{name}-model", ""))

    def type_model(self, name: str, model: str) -> None:
        self._kept[f"{name}-model"] = unquoted(model)  # Windows' "Copy as path" adds quotes.

    def typed_url(self, name: str) -> str:
        return self._whole_urls.get(name) or str(self._kept.get(f"{name}-url", ""))

    def type_url(self, name: str, url: str, environment: Settings) -> None:
        before = self.url(name, environment)
        self._whole_urls[name] = unquoted(url)
        self._kept[f"{name}-url"] = re.sub(r"[^/]*@|\?.*", "", unquoted(url))
        if before and not same_server(before, self.url(name, environment)):
            self.type_model(name, "")
        address, key = self._keys.pop(name, ("", ""))
        # A key that was typed before any address is meant for the first one.
        if key and (not address or same_server(address, self.url(name, environment))):
            self.type_key(name, key, environment)

    def typed_key(self, name: str, environment: Settings) -> str:
        address, key = self._keys.get(name, ("", ""))
        url = self.url(name, environment)
        return key if address == url or same_server(address, url) else ""

    def type_key(self, name: str, key: str, environment: Settings) -> None:
        self._keys[name] = (self.url(name, environment), clean_key(key))

    def url(self, name: str, environment: Settings) -> str:
        if name in HOSTED:
            return address_of(name)
        if self.typed_url(name):
            return clean_url(self.typed_url(name))
        configured = environment.endpoint.url if environment.endpoint else ""
        if configured and (name_at(configured) or ANOTHER_SERVER) == name:
            return configured
        return (address_of(name) or PROVIDERS[name].url) if name in PROVIDERS else ""

    def default_model(self, name: str, environment: Settings) -> str:
        configured = environment.endpoint.url if environment.endpoint else ""
        has_moved = self.typed_url(name) and not same_server(
            configured, self.url(name, environment)
        )
        if name == configured_name(environment) and not has_moved:
            return environment.model
        return PROVIDERS[name].model if name in PROVIDERS else BUILTIN if name == BUILTIN else ""

    def settings(self, environment: Settings) -> Settings:
        name = self.name(environment)
        endpoint, embeddings = environment.endpoint, environment.embeddings
        if name != BUILTIN:
            url, key = self.url(name, environment), self.typed_key(name, environment)
            # The environment's key goes to the environment's server, and to no other.
            if endpoint and url == endpoint.url:
                endpoint = Endpoint(url, key or endpoint.key)
            else:
                endpoint, embeddings = Endpoint(url, key), BUILTIN
        # A run's JSON knows three kinds of provider.
        kinds: dict[str, Provider] = {BUILTIN: "builtin", "openai": "openai"}
        model = self.typed_model(name) or self.default_model(name, environment)
        # A number that suits a hosted API would fill this machine's memory.
        concurrency = environment.concurrency if name == configured_name(environment) else None
        kind = kinds.get(name, "endpoint")
        return Settings(kind, model, endpoint, environment.prompt, embeddings, concurrency)
