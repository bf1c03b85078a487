"""What create_agent leaves to us: limits, broken calls, and a report of each step.

Left alone it allows thousands of steps, and arguments that are not JSON end it with no answer.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain.messages import AIMessage, HumanMessage, ToolCall, ToolMessage
from langchain.tools import BaseTool
from langgraph.prebuilt.tool_node import ToolCallRequest

from core.agent.callbacks import begin_step, replay, report, sent_calls
from core.agent.parser.labels import without_reasoning
from core.agent.react import MAX_BAD_REPLIES
from core.models.chat import ChatModel, is_cut_off
from core.models.text_calls import as_text, call_grammar, calls_in_text
from core.runs.events import Event
from core.runs.run import Ending, ModelCall, SentCall
from core.runs.spec import RunSpec

AskModel = Callable[[ModelRequest[Any]], ModelResponse[Any]]


class EndOfRunError(Exception):
    def __init__(self, ending: Ending) -> None:
        self.ending = ending


@dataclass
class Asked:
    """One call, between the model node and the tools node."""

    line: Event  # an Action; or, with a mistake, what could not be read
    mistake: str = ""
    observation: Event | None = None  # from the script


class CallRules(AgentMiddleware[Any, Any]):
    def __init__(self, spec: RunSpec, model: ChatModel, tools: Mapping[str, BaseTool]) -> None:
        self.spec, self.model, self.granted = spec, model, tools
        self.script = [list(lines) for _, lines in groupby(spec.script, lambda line: line.step)]
        self.asked: dict[str, Asked] = {}  # by the call's id
        self.done: list[tuple[str | None, str]] = []
        self.bad_replies, self.asked_to_answer = 0, False
        self.ending: Ending | None = None  # It waits until every call has had its reply.

    def wrap_model_call(self, request: ModelRequest[Any], handler: AskModel) -> AIMessage:
        if self.ending:
            raise EndOfRunError(self.ending)
        while self.script:
            if (played := self.play(self.script.pop(0))).tool_calls or played.text:
                return played
        while True:
            reply = self._ask(request, handler)
            text = without_reasoning(str(reply.text))
            if calls := sent_calls(reply) or calls_in_text(text):
                return self._read(calls, text if sent_calls(reply) else "", is_cut_off(reply))
            if text and not is_cut_off(reply):
                report("answer", "model", text)
                return AIMessage(text)
            report("unreadable", "model", str(reply.text))
            self._count(is_bad=True)
            if self.ending:
                raise EndOfRunError(self.ending)
            correction = self._correct("cut_off" if is_cut_off(reply) else "empty")
            told: Any = [AIMessage(text or "…"), HumanMessage(correction, name="correction")]
            request = request.override(messages=[*request.messages, *told])

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]
    ) -> Any:
        """This is the executor. Whatever the model was shown, only a granted tool is run."""
        call = request.tool_call
        asked = self.asked[str(call["id"])]
        action = (asked.line.tool, " ".join(asked.line.text.casefold().split()))
        replay(asked.line)
        if self.spec.first_step_only:
            self.ending, told = "first_step", ""
        elif asked.mistake:
            told = self._correct(asked.mistake, call["name"])
        elif action in self.done:
            told, self.asked_to_answer = self._correct("repeated"), True
        elif len(self.done) == self.spec.max_steps:
            self.ending, told = "step_limit", ""
        else:
            self.done.append(action)
            if not asked.observation:
                return handler(request)
            replay(asked.observation)
            told = asked.observation.text
        return ToolMessage(told, name=call["name"], tool_call_id=call["id"])

    def play(self, lines: Sequence[Event]) -> AIMessage:
        """A step that no model writes: a fork's earlier one, or code's own call."""
        begin_step(ModelCall(step=1, sent=False, finish_reason="scripted"))
        calls, text = [], ""
        for line, following in zip(lines, [*lines[1:], None], strict=True):
            if line.kind == "action":
                result = following if following and following.kind == "observation" else None
                mistake = "" if line.tool in self.granted else "unknown_tool"
                calls.append(self._call(Asked(line, mistake, result), str(line.tool)))
            elif line.kind in ("thought", "answer"):
                replay(line)
                text = line.text if line.kind == "answer" else ""
        return AIMessage(text, tool_calls=calls)

    def _ask(self, request: ModelRequest[Any], handler: AskModel) -> AIMessage:
        tools, grammar = list(self.granted.values()), None
        if self.spec.prompt.style == "small":
            written: Any = as_text(self.spec, tools, request.messages)
            request = request.override(messages=written, system_message=None, tools=[])
            grammar = call_grammar(tools) if self.spec.grammar else None
        else:
            request = request.override(tools=[*tools])

        def send(options: dict[str, Any]) -> AIMessage:
            reply = handler(request.override(model_settings={"extra_body": options})).result[0]
            assert isinstance(reply, AIMessage)
            return reply

        return self.model.send(send, grammar=grammar)

    def _read(self, sent: Sequence[SentCall], thought: str, cut_off: bool) -> AIMessage:
        if thought:
            report("thought", "model", thought)
        checked = [self._check(call, cut_off) for call in sent]
        self._count(is_bad=all(asked.mistake for asked in checked))
        if self.asked_to_answer:
            for asked in checked:
                replay(asked.line)
            raise EndOfRunError(ending="repeated")
        calls = [self._call(a, call.name, call.id) for a, call in zip(checked, sent, strict=True)]
        return AIMessage(thought, tool_calls=calls)

    def _check(self, call: SentCall, cut_off: bool) -> Asked:
        unreadable = Event(kind="unreadable", author="model", text=f"{call.name}({call.arguments})")
        if call.name not in self.granted:
            return Asked(unreadable, "unknown_tool")
        try:
            value = json.loads(call.arguments)[self._argument(call.name)]
        except (ValueError, TypeError, KeyError, RecursionError):
            return Asked(unreadable, "cut_off" if cut_off else "bad_arguments")
        text = str(value).encode(errors="replace").decode().strip()  # JSON allows lone surrogates.
        if type(value) not in (str, int, float) or not text:
            return Asked(unreadable, "bad_arguments")
        return Asked(Event(kind="action", author="model", text=text, tool=call.name))

    def _call(self, asked: Asked, name: str, call_id: str = "") -> ToolCall:
        if not call_id or call_id in self.asked:  # Some servers give none, or always the same.
            call_id = f"lab_call_{len(self.asked)}"
        self.asked[call_id] = asked
        arguments = {} if asked.mistake else {self._argument(name): asked.line.text}
        return ToolCall(id=call_id, name=name or "unnamed", args=arguments)

    def _argument(self, name: str) -> str:
        return str(next(iter(self.granted[name].args))) if name in self.granted else ""

    def _count(self, *, is_bad: bool) -> None:
        self.bad_replies = self.bad_replies + 1 if is_bad else 0
        if self.bad_replies == MAX_BAD_REPLIES:
            self.ending = "format_limit"

    def _correct(self, mistake: str, name: str = "") -> str:
        values = {"tool_names": ", ".join(self.granted), "argument": self._argument(name)}
        correction = self.spec.prompt.corrections[mistake].format(**values)
        report("correction", "code", correction)
        return correction
