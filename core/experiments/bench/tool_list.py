"""Reads a list of tools as OpenAI, Anthropic or an MCP server writes it, and writes it back."""

import json
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from core.base.decoding import decode
from core.base.messages import BadInputError
from core.runs.spec import ToolSpec

MAX_TOOLS = 128  # OpenAI takes no more in one request.
MAX_MEGABYTES = 2  # of a tool list, and of a sheet of questions
NO_TOOL = "none"
NAME = re.compile(r"[\w./:-]{1,128}")  # MCP allows dots and slashes, though some providers do not.
SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema")  # OpenAI's, Anthropic's, MCP's


@dataclass(frozen=True)
class ToolList:
    file: str
    text: str  # the JSON as it came
    tools: tuple[ToolSpec, ...] = field(compare=False)

    def edited(self, descriptions: Mapping[str, str]) -> "ToolList":
        """With new descriptions, by the tool's name. All else stays in the form that it came in."""
        document = json.loads(self.text)
        for entry, tool in zip(_entries(document, self.file), self.tools, strict=True):
            if descriptions.get(tool.name, tool.description) != tool.description:
                _definition(entry)["description"] = descriptions[tool.name]
        written = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
        return read_tools(written.encode(errors="replace"), self.file)


def read_text(data: bytes, file: str) -> str:
    if len(data) > MAX_MEGABYTES * 1_000_000:
        raise BadInputError("bench_too_large", file=file, limit=MAX_MEGABYTES)
    return unicodedata.normalize("NFC", decode(data, file))


def read_tools(data: bytes, file: str) -> ToolList:
    text = read_text(data, file)
    entries = _entries(_parse(text, file), file)
    if len(entries) > MAX_TOOLS:
        raise BadInputError("bench_many_tools", file=file, count=len(entries), limit=MAX_TOOLS)
    tools: dict[str, ToolSpec] = {}
    for number, entry in enumerate(entries, start=1):
        tool = _tool(entry, file, number)
        if tool.name.casefold() in tools:
            raise BadInputError("bench_same_name", file=file, number=number, name=tool.name)
        tools[tool.name.casefold()] = tool
    return ToolList(file, text, tuple(tools.values()))


def _parse(text: str, file: str) -> Any:
    try:
        document = json.loads(text)
        # Python's JSON also takes NaN and half an emoji, which no request can carry.
        json.dumps(document, allow_nan=False, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        place = {"line": error.lineno, "column": error.colno}
        raise BadInputError("bench_not_json", file=file, cause=error.msg, **place) from None
    except (ValueError, RecursionError):
        raise BadInputError("bench_unsendable", file=file) from None
    return document


def _entries(document: Any, file: str) -> list[Any]:
    """The array itself, or the one in a request's body or in MCP's reply."""
    for key in ("result", "tools", "functions"):
        if isinstance(document, dict) and key in document:
            document = document[key]
    if isinstance(document, dict) and "name" in _definition(document):
        return [document]
    if not (isinstance(document, list) and document):
        raise BadInputError("bench_no_tools", file=file)
    return document


def _definition(entry: Any) -> dict[str, Any]:
    """OpenAI's chat completions put it under "function"."""
    inner = entry.get("function", entry) if isinstance(entry, dict) else None
    return inner if isinstance(inner, dict) else {}


def _tool(entry: Any, file: str, number: int) -> ToolSpec:
    fields = _definition(entry)
    name, description = fields.get("name"), fields.get("description") or ""
    schema: Any = next((fields[key] for key in SCHEMA_KEYS if fields.get(key)), {})
    if not (isinstance(name, str) and NAME.fullmatch(name)):
        raise BadInputError("bench_bad_name", file=file, number=number)
    if name.casefold() == NO_TOOL:
        raise BadInputError("bench_named_none", file=file, number=number)
    is_schema = isinstance(schema, dict) and isinstance(schema.get("properties", {}), dict)
    if not (isinstance(description, str) and is_schema):
        raise BadInputError("bench_bad_tool", file=file, number=number, name=name)
    # MCP lets a tool with no arguments leave these out, and OpenAI does not.
    parameters = {"type": "object", "properties": {}} | schema
    return ToolSpec(name=name, description=description, parameters=parameters)
