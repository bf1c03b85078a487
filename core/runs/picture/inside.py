"""What the picture's parts hold: the exact prompt, the raw reply, and the lines of a step."""

import json
from collections.abc import Sequence

from core.base.markup import Html, tag
from core.runs.events import Event
from core.runs.run import ModelCall, Run
from core.runs.spec import ToolSpec

READ_BY_THE_PARSER = ("thought", "action", "answer", "unreadable", "invented")


def held_by(part: str, shown: Sequence[Event], step: int) -> list[Event]:
    if part == "parser":
        return [e for e in shown if e.step == step and e.kind in READ_BY_THE_PARSER]
    if part == "answer":
        return [event for event in shown if event.kind == "answer"]
    returned = {event.step for event in shown if event.kind in ("observation", "correction")}
    return [e for e in shown if e.step in returned and e.kind not in ("notice", "invented")]


def tool_label(tool: ToolSpec) -> Html:
    return tag("pre", "raw", f"name: {tool.name}\ndescription: {tool.description}")


def call_of(run: Run, step: int) -> ModelCall | None:
    """The step's last try."""
    return {call.step: call for call in run.calls if call.request}.get(step)


def prompt_html(call: ModelCall, known: int) -> Html:
    """The request's own messages. Past `known` characters, the scratchpad is marked as new."""
    blocks = []
    for number, (role, content) in enumerate(messages_of(call)):
        parts, done = [], 0
        for span in (span for span in call.slots if span.message == number):
            value, style = content[span.start : span.end], f"slot {span.slot}-slot"
            old = max(known, 0) if span.slot == "agent_scratchpad" else len(value)
            known -= len(value) if span.slot == "agent_scratchpad" else 0
            parts += [content[done : span.start], tag("span", style, value[:old])]
            parts += [tag("ins", style, value[old:])] if value[old:] else []
            done = span.end
        text = tag("pre", "", *parts, content[done:])
        blocks.append(tag("div", "message", tag("span", "role", role), text))
    # Laid out from the bottom, it opens at its end, where the slots and the growth are.
    return tag("div", "prompt", tag("div", "", *blocks), tabindex="0")


def messages_of(call: ModelCall) -> list[tuple[str, str]]:
    """The role and the text of each message in a request, and then the tools."""
    messages = call.request.get("messages")
    turns = [m for m in messages if isinstance(m, dict)] if isinstance(messages, list) else []
    written = [
        (str(turn.get("role")), str(turn.get("content") or "") + _json(turn.get("tool_calls")))
        for turn in turns
    ]
    return written + ([("tools", _json(tools))] if (tools := call.request.get("tools")) else [])


def raw_reply(call: ModelCall) -> str:
    return "\n".join(filter(None, [call.reply, _json([c.model_dump() for c in call.tool_calls])]))


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False) if value else ""


def scratchpad_length(call: ModelCall) -> int:
    return sum(span.end - span.start for span in call.slots if span.slot == "agent_scratchpad")
