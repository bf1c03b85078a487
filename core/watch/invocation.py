"""One invocation of a watched agent, pieced together into a Run."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import takewhile
from typing import Any
from uuid import uuid4

from langchain_core.agents import AgentAction, AgentFinish
from langchain_core.messages import BaseMessage, ToolMessage, convert_to_messages

from core.agent.parser.turn import parse_turn
from core.audit import lines
from core.base.messages import Message, message
from core.base.texts import Language, language_of, without_surrogates
from core.runs.events import Event
from core.runs.run import Ending, ModelCall, Run
from core.runs.spec import ModelSpec
from core.watch.steps import Step, ToolUse, action, call_for

# AgentExecutor reports its own remarks as if these tools had made them.
UNREADABLE, NO_SUCH_TOOL = "_Exception", "invalid_tool"
ENDINGS: dict[str, Ending] = {  # by the name of an exception, or of its cause
    **dict.fromkeys(("KeyboardInterrupt", "CancelledError", "GeneratorExit"), "stopped"),
    **dict.fromkeys(("GraphRecursionError", "ModelCallLimitExceededError"), "step_limit"),
    "ToolCallLimitExceededError": "step_limit",
    "OutputParserException": "format_limit",
}


class Invocation:
    def __init__(self, inputs: object) -> None:
        self.id, self.started, self.began = uuid4().hex, datetime.now(UTC), time.monotonic()
        self.question, self.model = _question_in(inputs), ""
        self.steps: list[Step] = []
        self.tools: dict[str, str] = {}  # descriptions, by name
        self.slots: dict[str, Any] = {}  # of the prompt template that was filled last
        self.ending: Ending | None = None
        self.problem: Message | None = None
        self.seconds = 0.0

    def fill_template(self, slots: Mapping[str, Any]) -> None:
        """A ReAct agent's tools are known only from these, until one of them runs."""
        self.slots = dict(slots)
        for name in filter(None, str(slots.get("tool_names", "")).split(", ")):
            listed = rf"^(?:name: )?{re.escape(name)}(?:(?:\(.*?\).*?)? - |: |\ndescription: )(.*)"
            found = re.search(listed, str(slots.get("tools", "")), re.MULTILINE)
            self.tools.setdefault(name, found[1] if found else "")

    def ask(self, messages: Sequence[BaseMessage], settings: Mapping[str, Any], model: str) -> Step:
        self._take_results(messages)
        self.ending = None  # An executor that reached its limit may be only one node of a graph.
        self.question = self.question or _question_in(messages)
        self.model = self.model or model
        step = Step(call_for(messages, settings, self.slots))
        for tool in step.call.request.get("tools", ()):
            tool = tool.get("function", tool)
            self.tools[tool["name"]] = tool.get("description") or ""
        # A request that failed is tried again in the same step.
        last = self.steps[-1] if self.steps else None
        number = last.call.step + (0 if last.error else 1) if last else 1
        step.call = step.call.model_copy(update={"step": number})
        self.steps.append(step)
        return step

    def executor_acts(self, asked: AgentAction) -> None:
        step = self._last_step()
        if asked.tool != UNREADABLE and not step.call.tool_calls:
            step.uses.append(ToolUse(action(asked.tool, asked.tool_input)))

    def executor_finishes(self, finish: AgentFinish) -> None:
        """At a limit, AgentExecutor returns a sentence of its own as if it were the answer."""
        step, output = self._last_step(), finish.return_values.get("output", finish.return_values)
        if not finish.log and str(output).startswith("Agent stopped due to"):
            self.ending = "step_limit"
        elif step.uses and not finish.log:
            step.answer = _tools_answer(step.uses[-1])
        else:
            step.answer = lines.by_model("answer", _text_of(output))

    def run_tool(self, name: str, description: str, given: object, call_id: str | None) -> ToolUse:
        waiting = [use for use in self._uses() if use.began is None and use.result is None]
        if name == UNREADABLE:
            return self._unreadable()
        if name == NO_SUCH_TOOL:
            wanted = given.get("requested_tool_name") if isinstance(given, dict) else None
            fitting = (use for use in waiting if use.asked.tool == wanted)
            return next(fitting, None) or ToolUse(action(name, given))
        self.tools[name], asked = description, action(name, given)
        step = self._last_step()
        tried = [use for use in step.uses if call_id and use.id == call_id]  # and is tried again
        if fitting_uses := [use for use in (*waiting, *tried) if use.asked.tool == name]:
            # AgentExecutor gives no id, and some servers give one id to all the calls of a reply.
            use = max(fitting_uses, key=lambda use: (use.id == call_id, use.asked == asked))
        else:  # A graph has read the call from the reply's text, or makes one of its own.
            use = ToolUse(asked.changed(author="model" if name in step.words else "code"), call_id)
            step.uses.append(use)
        use.began = time.monotonic()
        return use

    def end(self, outputs: object) -> None:
        messages = _messages_in(outputs)
        self._take_results(messages)
        if not (self.ending or self._last_step().answer):
            self._find_answer(outputs, messages)
        self.ending = self.ending or ("answered" if self._answer() else "interrupted")
        if self.ending != "answered":
            self.problem = message("problem.watched_no_answer")
        if self.ending == "step_limit":
            self.problem = message("problem.watched_limit")
        self.seconds = round(time.monotonic() - self.began, 3)

    def fail(self, error: BaseException) -> None:
        """Only the exception's name is kept: its text may quote a key."""
        names = [type(each).__name__ for each in (error, error.__cause__)]
        self.ending = next((ENDINGS[name] for name in names if name in ENDINGS), "code_error")
        if self.ending == "code_error" and any(step.error is error for step in self.steps):
            self.ending = "provider_error"
        elif self.ending == "code_error" and any(use.error is error for use in self._uses()):
            self.ending = "tool_error"
        elif self.ending == "format_limit":
            self._unreadable()
        if self.ending != "stopped":
            self.problem = message("problem.watched_raised", error=names[0])
        self.seconds = round(time.monotonic() - self.began, 3)

    def resume(self) -> None:
        self.ending = self.problem = None
        for use in self._uses():
            use.began = None if use.result is None else use.began

    def run(self, language: Language | None = None) -> Run:
        tools = {without_surrogates(n): without_surrogates(d) for n, d in self.tools.items()}
        is_react = "tool_names" in self.slots or any(step.is_react for step in self.steps)
        first = next((step.call.request for step in self.steps if step.call.request), {})
        calls_tools = "tools" in first or not is_react
        language = language or language_of(self.question)
        spec = lines.outside_spec(self.question, language, tools, calls_tools=calls_tools)
        model = ModelSpec(provider="watched", name=self.model)
        answer = self._answer()
        return Run(
            id=self.id,
            started=self.started,
            spec=spec.changed(model=model, temperature=first.get("temperature", 0)),
            events=tuple(self._events()),
            calls=tuple(step.call for step in self.steps if step.call.request),
            ending=self.ending,
            answer=answer.text if answer and self.ending == "answered" else None,
            problem=self.problem,
            seconds=self.seconds,
        )

    def _events(self) -> Iterator[Event]:
        for step in self.steps:
            yield from (line.model_copy(update={"step": step.call.step}) for line in step.lines())

    def _find_answer(self, outputs: object, messages: Sequence[BaseMessage]) -> None:
        """The reply that the agent returned, which need not be its last: a grader's may follow."""
        values = outputs.values() if isinstance(outputs, dict) else [outputs]
        returned = [_text_of(value).strip() for value in (*messages[-1:], *values)]
        replies = [step for step in reversed(self.steps) if step.words and not step.asks]
        ranked = (step for text in returned for step in replies if step.call.reply.strip() == text)
        last = self._last_step()
        if step := next(ranked, last if last in replies else None):
            text = step.is_react and parse_turn(step.words, []).answer
            step.answer = lines.by_model("answer", text or step.words)
        elif messages and isinstance(messages[-1], ToolMessage) and last.uses:
            last.answer = _tools_answer(last.uses[-1])

    def _take_results(self, messages: Sequence[BaseMessage]) -> None:
        """No callback tells of a call that a graph refuses. The next prompt does."""
        since_the_reply = takewhile(lambda turn: turn.type != "ai", reversed(messages))
        for turn in (turn for turn in since_the_reply if isinstance(turn, ToolMessage)):
            by_step = ([use for use in s.uses if use.id == turn.tool_call_id] for s in self.steps)
            same = [uses for uses in by_step if uses][-1:]
            if same and len(same[0]) == 1:  # Some servers give all the calls of a reply one id.
                same[0][0].told(turn)

    def _unreadable(self) -> ToolUse:
        step = self._last_step()
        step.uses = step.uses or [ToolUse(lines.by_model("unreadable", step.call.reply))]
        return next((use for use in step.uses if use.asked.kind == "unreadable"), step.uses[0])

    def _uses(self) -> list[ToolUse]:
        """The latest step's come first, because ids may be used again."""
        return [use for step in reversed(self.steps) for use in step.uses]

    def _last_step(self) -> Step:
        self.steps = self.steps or [Step(ModelCall(step=1))]
        return self.steps[-1]

    def _answer(self) -> Event | None:
        return next((step.answer for step in reversed(self.steps) if step.answer), None)


def _tools_answer(use: ToolUse) -> Event | None:
    """A tool with `return_direct` ends the run, and its result is the answer."""
    if use.failed or use.result is None:
        return None
    return Event(kind="answer", author="tool", text=use.result, tool=use.asked.tool)


def _text_of(value: object) -> str:
    return without_surrogates(str(value.text if isinstance(value, BaseMessage) else value))


def _messages_in(state: object) -> list[BaseMessage]:
    listed: Any = state.get("messages") if isinstance(state, dict) else state
    try:
        return convert_to_messages(listed if isinstance(listed, list) else [listed])
    except (ValueError, TypeError, NotImplementedError):  # A graph's state may hold anything.
        return []


def _question_in(inputs: object) -> str:
    named = inputs if isinstance(inputs, dict) else {}
    texts = [
        named[key] for key in ("input", "question", "query") if isinstance(named.get(key), str)
    ]
    texts += [turn for turn in reversed(_messages_in(inputs)) if turn.type == "human"]
    return _text_of(texts[0]) if texts else ""
