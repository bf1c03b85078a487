"""One moment of a run: the cards of its step so far, and a sentence on the latest."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.base.texts import Language, text
from core.runs.cards import Card
from core.runs.run import Run, known_fault

OUTCOMES = ("observation", "answer", "correction")
OPENS_A_TURN = ("action", "input", "observation", "answer")


@dataclass(frozen=True)
class Frame:
    step: int
    cards: tuple[Card, ...]  # of this step alone, so that it fits one screen
    waiting: bool  # for a live model's first word

    @property
    def latest_turn(self) -> tuple[list[Card], list[Card]]:
        """What was last asked for, and what came of it. A step may make several searches."""
        asked: list[Card] = []
        outcome: list[Card] = []
        for card in self.cards:
            if card.kind in OPENS_A_TURN and any(each.kind == "observation" for each in outcome):
                asked, outcome = [], []
            (outcome if outcome or card.kind in OUTCOMES else asked).append(card)
        return asked, outcome

    def narration(self, run: Run, language: Language, found: Sequence[bool] | None = None) -> str:
        """True of any run, or else a known fault of this one. `found` is by needed fact."""
        if not self.cards:
            return text("narration.begin", language)
        if self.cards[-1].kind == "answer" and (fault := known_fault(run, language)):
            return fault
        if (key := self._topic(run)) == "observation" and found is not None:
            key = "all_found" if all(found) else "some_found"
            return text(f"narration.{key}", language, found=sum(found), needed=len(found))
        return text(f"narration.{key}", language)

    def _topic(self, run: Run) -> str:
        card, strategy = self.cards[-1], run.spec.strategy
        if card.author == "learner":
            return "learner"
        if strategy == "plain" and card.kind in ("input", "observation", "answer"):
            return f"plain_{card.kind}"
        if strategy == "solve" and card.kind == "answer":
            return "solve"
        if strategy == "tool-calling" and card.kind in ("action", "input"):
            return "call_by_code" if card.author == "code" else "call"
        if card.kind == "observation" and not any(tool.searches for tool in run.spec.tools):
            return "result"
        if card.kind == "thought":
            return "first_thought" if self.step == 1 else "later_thought"
        return "action" if card.kind == "input" else card.kind
