"""One step of a watched agent: a request, the reply, and each tool that it led to."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import BaseMessage, ToolMessage, convert_to_openai_messages
from langchain_core.outputs import LLMResult

from core.agent.callbacks import CallHandler, reply_in
from core.agent.parser.labels import split_sections, without_reasoning
from core.agent.parser.turn import parse_turn
from core.audit import lines
from core.base.texts import without_surrogates
from core.runs.events import Event
from core.runs.prompts import SLOTS
from core.runs.run import ModelCall, SentCall, SlotSpan

# A model's other settings may hold a key, a header or an address, so they are never read.
SETTINGS = ("temperature", "stop", "max_tokens", "max_completion_tokens")


@dataclass(eq=False)
class ToolUse:
    """A call that was asked for. Its result may come late, from another thread, or never."""

    asked: Event  # an Action, or what could not be read as one
    id: str | None = None
    began: float | None = None  # None if no tool has run
    seconds: float | None = None
    result: str | None = None
    failed: bool = False
    error: BaseException | None = field(default=None, repr=False)

    def end(self, output: object, error: BaseException | None = None) -> None:
        self.seconds = round(time.monotonic() - (self.began or time.monotonic()), 3)
        self.error = error
        self.told(output)

    def told(self, output: object) -> None:
        """A graph may word an error, or change a result, before the model gets it."""
        self.failed = bool(self.error)
        if isinstance(output, ToolMessage):
            self.failed, output = self.failed or output.status == "error", output.text
        self.result = without_surrogates(str(output))

    def lines(self) -> Iterator[Event]:
        yield self.asked
        if self.result is None:
            return
        if self.asked.kind == "unreadable" or (
            self.began is None and lines.UNKNOWN_TOOL in self.result
        ):
            yield Event(kind="correction", author="code", text=self.result)
            return
        said = {"text": self.result, "tool": self.asked.tool, "seconds": self.seconds}
        yield Event.model_validate({"kind": "observation", "author": "tool", **said})
        yield from [lines.MARKED_AS_ERROR] if self.failed else []


class Step(CallHandler):
    """A step whose call has no request is code's own, such as a search before any reply."""

    def __init__(self, call: ModelCall) -> None:
        super().__init__(call)
        self.uses: list[ToolUse] = []
        self.answer: Event | None = None
        self.error: BaseException | None = None

    def on_llm_end(self, response: LLMResult, **_: Any) -> None:
        super().on_llm_end(response)
        reply, sent = reply_in(response), []
        for call in reply.tool_calls:
            self.uses.append(ToolUse(action(call["name"], call["args"]), call["id"]))
            sent.append((call["id"], call["name"], as_json(call["args"])))
        for bad in reply.invalid_tool_calls:
            written = without_surrogates(f"{bad['name']}({bad['args']})")
            self.uses.append(ToolUse(lines.by_model("unreadable", written), bad["id"]))
            sent.append((bad["id"], bad["name"] or "", without_surrogates(bad["args"] or "")))
        self._write(
            tool_calls=tuple(SentCall(id=i or "", name=n, arguments=a) for i, n, a in sent),
            # Each provider has its own name for it, and None would mean that the call failed.
            finish_reason=self.call.finish_reason or "stop",
        )

    def on_llm_error(self, error: BaseException, **_: Any) -> None:
        super().on_llm_error(error)
        self.error = error

    @property
    def words(self) -> str:
        return without_reasoning(self.call.reply)

    @property
    def asks(self) -> bool:
        return any(use.asked.author == "model" for use in self.uses)

    @property
    def is_react(self) -> bool:
        labels = {section.label for section in split_sections(self.call.reply)}
        return not self.call.request.get("tools") and bool(labels & {"action", "answer"})

    def lines(self) -> Iterator[Event]:
        """Each Action is followed by its own result, whichever of them came first."""
        if thought := self._thought():
            yield lines.by_model("thought", thought)
        for use in self.uses:
            yield from use.lines()
        yield from [self.answer] if self.answer else []

    def _thought(self) -> str:
        if self.call.tool_calls:
            return self.words
        if any(use.asked.kind == "unreadable" for use in self.uses):
            return ""
        if self.is_react:
            return parse_turn(self.call.reply, []).thought
        # What is left is an answer, calls that are written as text, or a note, such as a plan.
        return "" if self.answer or self.asks else self.words


def action(tool: str, arguments: object) -> Event:
    return lines.call(without_surrogates(tool), json.loads(as_json(arguments)))


def as_json(value: object) -> str:
    return without_surrogates(json.dumps(value, ensure_ascii=False, default=str))


def call_for(
    messages: Sequence[BaseMessage], settings: Mapping[str, Any], slots: Mapping[str, Any]
) -> ModelCall:
    """The request in OpenAI's form, whoever the provider is. `slots` has a template's values."""
    request = {name: settings[name] for name in SETTINGS if settings.get(name) is not None}
    request["messages"] = convert_to_openai_messages(messages, pass_through_unknown_blocks=True)
    # A tool that the provider hosts has no name, and may have an address or a token.
    listed = (tool for tool in settings.get("tools") or () if isinstance(tool, dict))
    if tools := [tool for tool in listed if "name" in tool.get("function", tool)]:
        request["tools"] = tools
    request = json.loads(as_json(request))
    return ModelCall(step=1, request=request, slots=tuple(_spans(request["messages"], slots)))


def _spans(messages: Sequence[Mapping[str, Any]], slots: Mapping[str, Any]) -> Iterator[SlotSpan]:
    """Where the four slots' values stand, if they are in the prompt in the chapter's order."""
    for number, turn in enumerate(messages):
        content, end = turn.get("content"), len(turn.get("content") or "")
        found = []
        for slot in reversed(SLOTS["react"]):
            value = slots.get(slot)
            if not (value and isinstance(value, str) and isinstance(content, str)):
                continue
            if (start := content.rfind(value, 0, end)) >= 0:
                found.append(
                    SlotSpan(slot=slot, message=number, start=start, end=start + len(value))
                )
                end = start
        yield from reversed(found)
