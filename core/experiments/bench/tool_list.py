"""Reads a list of tools as a provider or an MCP server writes it, and writes it back."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

from core.base.decoding import decode, without_fence
from core.base.messages import BadInputError
from core.runs.spec import ToolSpec

MAX_TOOLS = 128  # OpenAI takes no more in one request.
MAX_MEGABYTES = 2  # of a tool list, and of a sheet of questions
NO_TOOL = "none"
NAME = re.compile(r"[\w./:-]{1,128}")
MAX_SENT_NAME = 64  # OpenAI's limit. It takes no dots, slashes or colons either, as MCP does.
GEMINI_LISTS = ("functionDeclarations", "function_declarations")
GEMINI_TYPES = ("OBJECT", "ARRAY", "STRING", "NUMBER", "INTEGER", "BOOLEAN", "NULL")
WRAPPERS = ("result", "tools", "functions", "toolConfig", "function", "custom", "toolSpec")
SCHEMA_KEYS = (
    *("parameters", "input_schema", "inputSchema"),
    *("parametersJsonSchema", "parameters_json_schema"),
)
LIKE_A_SCHEMA = re.compile("arg|param|input|^schema", re.IGNORECASE)
SERVER_LISTS = ("mcpServers", "servers")  # The second is VS Code's.
GAP = re.compile(r"\s*")


class Entry(NamedTuple):
    fields: dict[str, Any]  # a part of the document itself, so a change here is written back
    prefix: str = ""  # its namespace, with a dot
    hosted: str = ""  # the kind of a tool that the provider runs, and describes in its own words


@dataclass(frozen=True)
class ToolList:
    file: str
    text: str  # the JSON as it came
    tools: tuple[ToolSpec, ...] = field(compare=False)
    left_out: tuple[str, ...] = field(default=(), compare=False)

    @cached_property
    def sent(self) -> tuple[ToolSpec, ...]:
        """The same tools, under names that a provider takes."""
        taken, sent = {tool.name for tool in self.tools}, []
        for tool in self.tools:
            plain = re.sub("[./:]", "_", tool.name)
            names = (f"{plain}{f'_{n}' if n > 1 else ''}"[-MAX_SENT_NAME:] for n in count(1))
            name = next(each for each in names if each == tool.name or each not in taken)
            taken.add(name)
            sent.append(tool.changed(name=name))
        return tuple(sent)

    def named(self, called: str) -> ToolSpec | None:
        """The tool that a model means by this name."""
        pairs = zip(self.tools, self.sent, strict=True)
        return next((tool for tool, sent in pairs if called in (tool.name, sent.name)), None)

    def edited(self, descriptions: Mapping[str, str]) -> "ToolList":
        """With new descriptions, by the tool's name. All else stays in the form that it came in."""
        if not descriptions:
            return self
        documents = parse_json(self.text, self.file)
        own = (entry for entry in _entries(documents) if not entry.hosted)
        for entry, tool in zip(own, self.tools, strict=True):
            if descriptions.get(tool.name, tool.description) != tool.description:
                entry.fields["description"] = descriptions[tool.name]
        return self._written(documents)

    def without_keys(self) -> "ToolList":
        """A hosted MCP tool may carry the key to its server."""
        documents = parse_json(self.text, self.file)
        hosted = [entry.fields for entry in _entries(documents) if entry.hosted]
        found = [fields.pop(key, None) for fields in hosted for key in ("headers", "authorization")]
        return self._written(documents) if any(found) else self

    def _written(self, documents: list[Any]) -> "ToolList":
        indent = 2 if len(documents) == 1 else None
        lines = (json.dumps(each, indent=indent, ensure_ascii=False) + "\n" for each in documents)
        return tool_list(read_text("".join(lines).encode(errors="replace"), self.file), self.file)


def read_text(data: bytes, file: str) -> str:
    if len(data) > MAX_MEGABYTES * 1_000_000:
        raise BadInputError("bench_too_large", file=file, limit=MAX_MEGABYTES)
    return unicodedata.normalize("NFC", decode(data, file))


def read_tools(data: bytes, file: str) -> ToolList:
    """What only `rag-lab tools` can turn into a whole list is refused."""
    text = without_fence(read_text(data, file))
    if file.endswith(".py") or re.match(r"\s*(#|from |import |@tool|https?://|\"\"\")", text):
        raise BadInputError("bench_needs_listing", file=file)
    last = parse_json(text, file)[-1]
    reply = last.get("result", last) if isinstance(last, dict) else None
    if isinstance(reply, dict):
        if "tools" not in reply and any(key in reply for key in SERVER_LISTS):
            raise BadInputError("bench_needs_listing", file=file)
        if reply.get("nextCursor") or reply.get("next_cursor"):
            raise BadInputError("bench_one_page", file=file)
    return tool_list(text, file)


def tool_list(text: str, file: str) -> ToolList:
    entries = list(_entries(parse_json(text, file)))
    own = [entry for entry in entries if not entry.hosted]
    if not own:
        raise BadInputError("bench_no_tools", file=file)
    if len(own) > MAX_TOOLS:
        raise BadInputError("bench_many_tools", file=file, count=len(own), limit=MAX_TOOLS)
    tools: dict[str, ToolSpec] = {}
    left_out = [entry.hosted for entry in entries if entry.hosted]
    for number, entry in enumerate(own, start=1):
        tool = _tool(entry, file, number)
        if tool.name.casefold() in tools:
            raise BadInputError("bench_same_name", file=file, number=number, name=tool.name)
        tools[tool.name.casefold()] = tool
        if not _schema(entry.fields):
            unread = (key for key, part in entry.fields.items() if part and key not in SCHEMA_KEYS)
            left_out += [f"{key} ({tool.name})" for key in unread if LIKE_A_SCHEMA.search(key)]
    return ToolList(file, text, tuple(tools.values()), tuple(dict.fromkeys(left_out)))


def parse_json(text: str, file: str) -> list[Any]:
    """The one value in the text, or the one on each of its lines."""
    documents: list[Any] = []
    end, text = 0, text.rstrip()
    try:
        while end < len(text) or not documents:
            gap = GAP.match(text, end)
            document, end = json.JSONDecoder().raw_decode(text, gap.end() if gap else end)
            documents.append(document)
        # Python's JSON also takes NaN and half an emoji, which no request can carry.
        json.dumps(documents, allow_nan=False, ensure_ascii=False).encode()
        _in_lower_case(documents)  # Nothing that is read later can then be nested too deeply.
    except json.JSONDecodeError as error:
        place = {"line": error.lineno, "column": error.colno}
        raise BadInputError("bench_not_json", file=file, cause=error.msg, **place) from None
    except (ValueError, RecursionError):
        raise BadInputError("bench_unsendable", file=file) from None
    return documents


def _entries(part: Any, prefix: str = "") -> Iterator[Entry]:
    """Each tool, however a request, a reply or a namespace wraps it."""
    if isinstance(part, list):
        for each in part:
            yield from _entries(each, prefix)
    elif not isinstance(part, dict):
        yield Entry({})  # It is refused later, by its number.
    elif _schema(part):
        yield Entry(part, prefix)
    elif part.get("type") == "namespace":
        yield from _entries(part.get("tools", []), f"{prefix}{part.get('name')}.")
    elif any(key in part for key in GEMINI_LISTS):
        for key, value in part.items():
            if value is not None:
                yield from _entries(value, prefix) if key in GEMINI_LISTS else [Entry({}, "", key)]
    elif wrapped := [part[key] for key in WRAPPERS if isinstance(part.get(key), list | dict)]:
        yield from _entries(wrapped[0], prefix)
    else:
        yield Entry(part, prefix, _hosted_kind(part))


def _hosted_kind(fields: dict[str, Any]) -> str:
    """OpenAI and Anthropic give it as the type, and Gemini and Bedrock as the only key."""
    if fields.get("type") in ("function", "custom"):
        return ""
    if "type" in fields and not (fields.get("name") and fields.get("description")):
        return str(fields["type"])
    given = {key: value for key, value in fields.items() if value is not None}
    return ", ".join(given) if all(isinstance(each, dict) for each in given.values()) else ""


def _schema(fields: dict[str, Any]) -> Any:
    schema: Any = next((fields[key] for key in SCHEMA_KEYS if fields.get(key)), {})
    return schema["json"] if isinstance(schema, dict) and "json" in schema else schema  # Bedrock


def _in_lower_case(part: Any) -> Any:
    """Gemini writes a schema's types in capitals, which other providers refuse."""
    if isinstance(part, list):
        return [_in_lower_case(each) for each in part]
    if not isinstance(part, dict):
        return part
    lowered = {"type": part["type"].lower()} if part.get("type") in GEMINI_TYPES else {}
    return {key: _in_lower_case(value) for key, value in part.items()} | lowered


def _tool(entry: Entry, file: str, number: int) -> ToolSpec:
    name, description = entry.fields.get("name"), entry.fields.get("description") or ""
    if not (name and isinstance(name, str) and NAME.fullmatch(name := entry.prefix + name)):
        raise BadInputError("bench_bad_name", file=file, number=number)
    if name.casefold() == NO_TOOL:
        raise BadInputError("bench_named_none", file=file, number=number)
    schema = _in_lower_case(_schema(entry.fields))
    is_schema = isinstance(schema, dict) and isinstance(schema.get("properties", {}), dict)
    if not (isinstance(description, str) and is_schema):
        raise BadInputError("bench_bad_tool", file=file, number=number, name=name)
    # MCP lets a tool with no arguments leave these out, and OpenAI does not.
    parameters = {"type": "object", "properties": {}} | schema
    return ToolSpec(name=name, description=description, parameters=parameters)
