"""The rules that every loop keeps: when to run a tool, when to correct the model, when to stop.

They only decide. The ReAct loop and tool calling act on the decision, each in its own way.
"""

from collections.abc import Sequence
from typing import NamedTuple

from core.agent.parser.turn import Turn
from core.runs.run import Ending
from core.runs.spec import LoopSpec

MAX_BAD_REPLIES = 3  # in a row


class Ruling(NamedTuple):
    """With neither an ending nor a mistake, the tool is run."""

    ending: Ending | None = None
    mistake: str | None = None  # the name of the correction that the model gets


def action_key(tool: str | None, tool_input: str) -> tuple[str | None, str]:
    """Two Actions are the same if only their capitals and spaces differ."""
    return tool, " ".join(tool_input.casefold().split())


class Rules:
    def __init__(self, spec: LoopSpec) -> None:
        self.spec = spec
        self.steps = 0  # tool calls so far
        self.done: set[tuple[str | None, str]] = set()
        self.bad_replies = 0
        self.asked_to_answer = False
        self.ending: Ending | None = None

    def check(self, turn: Turn) -> Ruling:
        """For a reply that is not an answer."""
        return self.check_together([turn])[0]

    def check_together(self, turns: Sequence[Turn]) -> list[Ruling]:
        """In tool calling, one reply may ask for several tools."""
        is_bad = all(turn.mistake for turn in turns)
        self.bad_replies = self.bad_replies + 1 if is_bad else 0
        if self.bad_replies == MAX_BAD_REPLIES:
            self.ending = "format_limit"
        elif self.asked_to_answer and not is_bad:
            self.ending = "repeated"
        return [self._ruling(turn) for turn in turns]

    def _ruling(self, turn: Turn) -> Ruling:
        if self.ending:
            return Ruling(self.ending)
        if turn.mistake:
            return Ruling(mistake=turn.mistake) if self.spec.corrects else self._end("format_limit")
        action = action_key(turn.tool, turn.input or "")
        if action in self.done and self.spec.repeat_guard:
            self.asked_to_answer = True
            return Ruling(mistake="repeated")
        if self.steps == self.spec.max_steps:
            return self._end("step_limit")
        self.steps += 1
        self.done.add(action)
        return Ruling()

    def _end(self, ending: Ending) -> Ruling:
        self.ending = ending
        return Ruling(ending)
