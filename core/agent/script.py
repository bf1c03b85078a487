"""The scripted model plays given lines first, and then hands over to a real model or the learner.

That one piece gives forks, retries and "be the agent", in every strategy.
"""

from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from core.agent.callbacks import begin_step, replay, report
from core.agent.parser.turn import Turn, parse_turn
from core.models.chat import ChatModel, Reply
from core.runs.events import Event, EventKind, as_written
from core.runs.prompts import FilledPrompt, after_thought
from core.runs.spec import RunSpec
from core.small_model.react_help import without_thought


class AwaitingLearnerError(Exception):
    """The script is used up, and there is no model to go on."""


class ScriptedReply(NamedTuple):
    lines: dict[EventKind, Event]  # of one step
    rest: Reply | None = None  # what the model wrote, if only the Thought was given


class ScriptedModel:
    def __init__(self, spec: RunSpec, real: ChatModel | None) -> None:
        self.spec, self._real = spec, real
        self._steps = [list(lines) for _, lines in groupby(spec.script, lambda line: line.step)]

    @property
    def real(self) -> ChatModel:
        if not self._real:
            raise AwaitingLearnerError
        return self._real

    def reply(self, prompt: FilledPrompt) -> Reply | ScriptedReply:
        """For the ReAct loop."""
        if lines := {line.kind: line for line in self.next_step("action", "answer", "unreadable")}:
            written = [line for line in lines.values() if line.kind != "observation"]
            begin_step(prompt.unsent(as_written(written) or "\n"))
            for line in written:
                replay(line)
            return ScriptedReply(lines)
        if not self._real:
            begin_step(prompt.unsent())
        if thought := self.last_thought():
            prompt = without_thought(after_thought(prompt, thought.text, self.spec.language))
            return ScriptedReply({"thought": thought}, self.real.reply(prompt))
        return self.real.reply(prompt)

    def next_step(self, *kinds: EventKind) -> list[Event]:
        """The lines of the next step that has one of these kinds, if there is such a step."""
        for at, lines in enumerate(self._steps):
            if any(line.kind in kinds for line in lines):
                del self._steps[: at + 1]
                return lines
        return []

    def last_thought(self) -> Event | None:
        """Plays the Thought that the script ends in, if it does. The model has to act on it."""
        last = self._steps[-1][-1] if self._steps else None
        self._steps.clear()
        if not (last and last.kind == "thought"):
            return None
        begin_step(None)
        replay(last)
        return last

    def next_line(self, kind: EventKind) -> Event | None:
        """For plain RAG, whose lines are all in one step."""
        lines = self._steps[0] if self._steps else []
        return lines.pop(0) if lines and lines[0].kind == kind else None


def read(reply: Reply | ScriptedReply, tool_names: list[str]) -> Turn:
    """Parse a reply, and report its parts as the model's."""
    if isinstance(reply, ScriptedReply):
        return _scripted_turn(reply, tool_names)
    turn = parse_turn(reply.text, tool_names)
    if reply.cut_off and not (turn.kind == "action" and turn.invented):
        turn = Turn("error", mistake="cut_off")  # Half an input or answer is not one.
    if turn.kind == "error":
        report("unreadable", "model", reply.text)
        return turn
    if turn.thought:
        report("thought", "model", turn.thought)
    if turn.input:
        report("action", "model", turn.input, tool=turn.tool)
    if turn.invented:
        report("invented", "model", turn.invented)
    if turn.answer:
        report("answer", "model", turn.answer)
    return turn


def _scripted_turn(reply: ScriptedReply, tool_names: list[str]) -> Turn:
    """Built from the lines and not parsed, so a label inside a learner's text stays text."""
    lines = reply.lines
    thought = lines["thought"].text if "thought" in lines else ""
    if reply.rest:
        turn = read(reply.rest, tool_names)
        return replace(turn, thought=f"{thought} {turn.thought}".strip())
    if answer := lines.get("answer"):
        return Turn("final", thought, answer=answer.text)
    if action := lines.get("action"):
        if not action.text:  # An experiment may cut a first step off before its input.
            return Turn("error", thought, mistake="no_input", written=f"Action: {action.tool}")
        result = lines.get("observation")
        return Turn("action", thought, tool=action.tool, input=action.text, observation=result)
    turn = parse_turn(lines["unreadable"].text, tool_names)
    return turn if turn.kind == "error" else Turn("error", mistake="cut_off")
