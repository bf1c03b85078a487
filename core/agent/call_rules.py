"""Holds create_agent to the loop's rules, and reports each of its steps.

Left alone it allows thousands of steps, and arguments that are not JSON end it with no answer.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain.messages import AIMessage, AnyMessage, HumanMessage, ToolCall, ToolMessage
from langchain.tools import BaseTool
from langgraph.prebuilt.tool_node import ToolCallRequest

from core.agent.callbacks import begin_step, replay, report, sent_calls
from core.agent.parser.labels import without_reasoning
from core.agent.parser.turn import CallMistake, Turn
from core.agent.rules import Rules, Ruling
from core.agent.script import ScriptedModel
from core.agent.use_tool import correct, use_tool
from core.base.texts import without_surrogates
from core.models.chat import is_cut_off
from core.runs.events import Event
from core.runs.prompts import read_prompt_file
from core.runs.run import Ending, ModelCall, SentCall
from core.runs.spec import ToolCallingSpec
from core.small_model.text_calls import as_text, call_grammar, calls_in_text, text_before_calls
from core.small_model.who_is_helped import gets_text_calls

AskModel = Callable[[ModelRequest[Any]], ModelResponse[Any]]


class EndOfRunError(Exception):
    def __init__(self, ending: Ending) -> None:
        self.ending = ending


class Asked(NamedTuple):
    """One call, on its way from the model node to the tools node."""

    line: Event  # an Action; or, with a mistake, what could not be read
    turn: Turn
    id: str = ""


class CallRules(AgentMiddleware[Any, Any]):
    def __init__(
        self, spec: ToolCallingSpec, model: ScriptedModel, tools: Mapping[str, BaseTool]
    ) -> None:
        self.spec, self.model, self.granted, self.rules = spec, model, tools, Rules(spec)
        self.asked: dict[str, tuple[Asked, Ruling]] = {}  # by the call's id

    def wrap_model_call(self, request: ModelRequest[Any], handler: AskModel) -> AIMessage:
        if self.rules.ending:  # It has waited until each call of the last reply was reported.
            raise EndOfRunError(self.rules.ending)
        if lines := self.model.next_step("action", "answer"):
            return self.play(lines)
        thought = self.model.last_thought()
        return self._ask_until_usable(request, handler, thought.text if thought else "")

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]
    ) -> Any:
        """This is the executor. Whatever the model was shown, only a granted tool is run."""
        call = request.tool_call
        (line, turn, _), ruling = self.asked[str(call["id"])]
        replay(line)
        if ruling.ending:
            told = ""
        elif ruling.mistake:
            told = correct(self.spec, ruling.mistake, self.granted, self._argument(call["name"]))
        else:
            told = use_tool(self.granted[call["name"]], line.text, turn.observation)
        return ToolMessage(told, name=call["name"], tool_call_id=call["id"])

    def play(self, lines: Sequence[Event]) -> AIMessage:
        """A step that no model writes: a fork's earlier one, or code's own call."""
        begin_step(ModelCall(step=1, sent=False, finish_reason="scripted"))
        calls, text = [], ""
        for line, following in zip(lines, [*lines[1:], None], strict=True):
            if line.kind == "action":
                result = following if following and following.kind == "observation" else None
                turn = Turn("action", tool=line.tool, input=line.text, observation=result)
                refused = Turn("error", tool=line.tool, mistake="unknown_tool")
                calls.append(Asked(line, turn if line.tool in self.granted else refused))
            elif line.kind in ("thought", "answer"):
                replay(line)
                text = line.text
        return self._calling(calls, text) if calls else AIMessage(text)

    def _ask_until_usable(
        self, request: ModelRequest[Any], handler: AskModel, given: str
    ) -> AIMessage:
        """A usable reply is calls or an answer. `given` is a Thought from the script."""
        wording = read_prompt_file("fork", self.spec.language)["call_after_thought"]
        note = [_from_code(wording.format(thought=given))] if given else []
        messages = list(request.messages)
        while True:
            remembered = messages if self.spec.scratchpad else _up_to_the_question(messages)
            reply = self._ask(request.override(messages=[*remembered, *note]), handler)
            text, cut_off = without_reasoning(str(reply.text)), is_cut_off(reply)
            if calls := sent_calls(reply) or calls_in_text(text):
                if thought := text if sent_calls(reply) else text_before_calls(text):
                    report("thought", "model", thought)
                asked = [self._read(call, cut_off) for call in calls]
                return self._calling(asked, f"{given} {thought}".strip())
            if text and not cut_off:
                report("answer", "model", text)
                return AIMessage(text)
            report("unreadable", "model", str(reply.text))
            ruling = self.rules.check(Turn("error", mistake="cut_off" if cut_off else "empty"))
            if ruling.ending:
                raise EndOfRunError(ruling.ending)
            correction = correct(self.spec, str(ruling.mistake), self.granted)
            messages += [AIMessage(text or "…"), _from_code(correction)]

    def _ask(self, request: ModelRequest[Any], handler: AskModel) -> AIMessage:
        tools, grammar = list(self.granted.values()), None
        if gets_text_calls(self.spec):
            written: Any = as_text(self.spec, tools, request.messages)
            request = request.override(messages=written, system_message=None, tools=[])
            grammar = call_grammar(tools) if self.spec.grammar else None
        else:
            request = request.override(tools=[*tools])

        def send(options: dict[str, Any]) -> AIMessage:
            reply = handler(request.override(model_settings={"extra_body": options})).result[0]
            assert isinstance(reply, AIMessage)
            return reply

        return self.model.real.send(send, grammar=grammar)

    def _read(self, call: SentCall, cut_off: bool) -> Asked:
        mistake: CallMistake = "unknown_tool"
        if call.name in self.granted:
            if text := _input_of(call, self._argument(call.name)):
                line = Event(kind="action", author="model", text=text, tool=call.name)
                return Asked(line, Turn("action", tool=call.name, input=text), call.id)
            mistake = "cut_off" if cut_off else "bad_arguments"
        line = Event(kind="unreadable", author="model", text=f"{call.name}({call.arguments})")
        return Asked(line, Turn("error", tool=call.name, mistake=mistake), call.id)

    def _calling(self, asked: Sequence[Asked], thought: str) -> AIMessage:
        """The reply as the graph keeps it. The tools node looks up each call's ruling."""
        calls, rulings = [], self.rules.check_together([each.turn for each in asked])
        for each, ruling in zip(asked, rulings, strict=True):
            is_new = each.id and each.id not in self.asked  # Some servers give none, or one only.
            call_id = each.id if is_new else f"lab_call_{len(self.asked)}"
            self.asked[call_id], name = (each, ruling), each.turn.tool or "unnamed"
            arguments = {} if each.turn.mistake else {self._argument(name): each.line.text}
            calls.append(ToolCall(id=call_id, name=name, args=arguments))
        return AIMessage(thought, tool_calls=calls)

    def _argument(self, name: str) -> str:
        return str(next(iter(self.granted[name].args))) if name in self.granted else ""


def _input_of(call: SentCall, argument: str) -> str:
    """Empty, if the arguments are not JSON with a text or a number under that name."""
    try:
        value = json.loads(call.arguments)[argument]
    except (ValueError, TypeError, KeyError, RecursionError):
        return ""
    if type(value) not in (str, int, float):
        return ""
    return without_surrogates(str(value)).strip()


def _from_code(text: str) -> HumanMessage:
    return HumanMessage(text, name="correction")


def _up_to_the_question(messages: Sequence[AnyMessage]) -> Sequence[AnyMessage]:
    asked = (at for at, turn in enumerate(messages) if turn.type == "human" and not turn.name)
    return messages[: max(asked) + 1]
