"""Finds the steps that AgentExecutor prints with no ReAct labels: `Invoking:`, JSON and XML."""

import json
import re
from collections.abc import Iterator

from core.audit.lines import by_model, call, result
from core.runs.events import Event

INVOKING = re.compile(
    r"Invoking: `([^`\n]{1,200})` with `(.*?)(?:`$|\Z)(?:\nresponded: (.*?)(?:\n\n|\Z))?",
    re.DOTALL | re.MULTILINE,
)
START = re.compile(
    r"(?P<invoking>Invoking: `)|(?P<tag><(?:tool|observation|final_answer)>)"
    r'|(?:Action:\s*+)?(?:```(?:json)?\s*+)?(?P<json>\{)(?=\s*+"(?:action|action_input|thought)")'
)
XML_CALL = re.compile(
    r"<tool>([^<]*+)</tool>\s*+(?:<tool_input>(.*?)(?:</tool_input>|(?=<tool>|<obs|<final)|\Z))?",
    re.DOTALL,
)
XML_TEXT = re.compile(r"<(observation|final_answer)>(.*?)(?:</\1>|\Z)", re.DOTALL)
CLOSING_FENCE = re.compile(r"(?:\s*+```)?")

Found = tuple[list[Event], int]  # lines, and where they end in the text


def split_at_calls(text: str) -> Iterator[str | Event]:
    """The steps that it finds, and the text between them."""
    done = 0
    while (start := START.search(text, done)) and (found := _read(start)):
        yield text[done : start.start()]
        yield from found[0]
        done = found[1]
    yield text[done:]


def _read(start: re.Match[str]) -> Found | None:
    text, at = start.string, start.start()
    if start["json"]:
        return _json(text, start.start("json"))
    if match := INVOKING.match(text, at):
        thought = [by_model("thought", match[3])] if match[3] else []
        return [*thought, call(match[1], match[2])], match.end()
    if match := XML_CALL.match(text, at):
        return [call(match[1], match[2] or "")], match.end()
    if match := XML_TEXT.match(text, at):
        line = result(match[2]) if match[1] == "observation" else by_model("answer", match[2])
        return [line], match.end()
    return None


def _json(text: str, at: int) -> Found | None:
    try:
        fields, end = json.JSONDecoder(strict=False).raw_decode(text, at)
        tool, given = str(fields["action"]), fields["action_input"]
    except (ValueError, KeyError, RecursionError):
        return None
    thought = [by_model("thought", str(fields["thought"]))] if "thought" in fields else []
    line = by_model("answer", str(given)) if tool.lower() == "final answer" else call(tool, given)
    fence = CLOSING_FENCE.match(text, end)
    return [*thought, line], fence.end() if fence else end
