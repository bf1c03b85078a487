"""Reads the MCP servers in an `mcpServers` config. No error quotes a value from it."""

import json
import os
import re
from typing import Annotated

from pydantic import AfterValidator, AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from core.base.decoding import without_fence
from core.base.messages import BadInputError
from core.experiments.bench.tool_list import SERVER_LISTS, parse_json, read_text

VARIABLE = re.compile(r"\$\{(?:env:)?([\w:-]+?)(?::-([^}]*))?\}")
SHORTEST_SECRET = 8  # Shorter values, such as 1 or true, stand in any list by chance.


def _expanded(written: str) -> str:
    """Claude Code writes ${NAME} and ${NAME:-default}, and Cursor and VS Code ${env:NAME}."""

    def value(found: re.Match[str]) -> str:
        if (given := os.environ.get(found[1], found[2])) is None:
            raise BadInputError("tools_unset", name=found[1])
        return given

    return VARIABLE.sub(value, written)


Text = Annotated[str, AfterValidator(_expanded)]


class Server(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    command: Text = ""
    args: list[Text] = []
    env: dict[str, Text] = {}
    cwd: Text | None = None
    url: Text = Field(default="", validation_alias=AliasChoices("url", "serverUrl", "httpUrl"))
    headers: dict[str, Text] = {}
    type: str = Field(default="", validation_alias=AliasChoices("type", "transport"))

    def hide_secrets(self, listed: str) -> str:
        """A server may repeat its settings in its JSON, or the key alone of "Bearer KEY"."""
        secrets = [*self.env.values(), *self.headers.values()]
        secrets += [value.rpartition(" ")[2] for value in self.headers.values()]
        for secret in sorted(secrets, key=len, reverse=True):
            if len(secret) >= SHORTEST_SECRET:
                listed = listed.replace(json.dumps(secret)[1:-1], "HIDDEN")
        return listed


def read_servers(data: bytes, file: str) -> dict[str, Server]:
    """By name, without those that are switched off."""
    config = parse_json(without_fence(read_text(data, file)), file)[0]
    lists = (config.get(key) for key in SERVER_LISTS if isinstance(config, dict))
    listed = next((each for each in lists if isinstance(each, dict)), {})
    servers = {}
    for name, fields in listed.items():
        if isinstance(fields, dict) and fields.get("disabled"):
            continue
        try:
            servers[name] = Server.model_validate(fields)
        except ValidationError:
            raise BadInputError("tools_bad_server", file=file, server=name) from None
        if not (servers[name].command or servers[name].url):
            raise BadInputError("tools_bad_server", file=file, server=name)
    if not servers:
        raise BadInputError("tools_no_servers", file=file)
    return servers
