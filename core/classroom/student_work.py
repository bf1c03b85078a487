"""What the students answered, handed in and reached. It outlives a restart."""

import json
from collections import defaultdict
from typing import Any, Literal, NamedTuple

from core.course.curriculum import Place
from core.runs.spec import ToolSpec
from core.visitors.kept import Kept, class_values

TOPICS = ("answers", "handed_in", "scores", "reached", "switches", "revealed")  # of one class


class Question(NamedTuple):
    kind: Literal["predict", "check", "quiz"]
    name: str  # the lesson's, or the quiz question's

    @property
    def lesson(self) -> str:
        return "review" if self.kind == "quiz" else self.name.partition("-")[0]

    @property
    def fault(self) -> str:
        """Break it asks for one prediction a fault, and names it `break_it-NAME`."""
        return self.name.partition("-")[2] if self.lesson == "break_it" else ""


class Answer(NamedTuple):
    choice: str
    is_right: bool | None  # None for a prediction whose result the student has not seen


class HandedIn(NamedTuple):
    """A student's question, or their tools, for the instructor to run."""

    question: str = ""
    tools: tuple[ToolSpec, ...] = ()


class ToolScore(NamedTuple):
    correct: int
    n: int
    model: str


class StudentWork:
    def __init__(self) -> None:
        self._answers = class_values("answers")
        self._handed_in = class_values("handed_in")
        self._scores = class_values("scores")
        self._reached = class_values("reached")

    def answer(self, student: str, question: Question, choice: str) -> None:
        """Only the first counts: a later one may have seen the result."""
        self._answers.setdefault(_name(student, *question), Answer(choice, None))

    def mark(self, student: str, question: Question, right_choice: str) -> None:
        """For each student apart, since a run may end one way in Korean and another in English."""
        name = _name(student, *question)
        if (given := self._answers.get(name)) and Answer(*given).is_right is None:
            self._answers[name] = Answer(given[0], given[0] == right_choice)

    def answers(self) -> dict[Question, dict[str, Answer]]:
        """For each question, by student."""
        found: dict[Question, dict[str, Answer]] = defaultdict(dict)
        for (student, *question), answer in _rows(self._answers):
            found[Question(*question)][student] = Answer(*answer)
        return found

    def hand_in(self, student: str, work: HandedIn) -> None:
        """It replaces their earlier work of the same kind."""
        self._handed_in[_name(student, bool(work.tools))] = (work.question, _as_json(work.tools))

    def handed_in(self) -> dict[tuple[str, bool], HandedIn]:
        """By student, and by whether it is tools."""
        return {
            (student, has_tools): HandedIn(question, tuple(map(ToolSpec.model_validate, tools)))
            for (student, has_tools), (question, tools) in _rows(self._handed_in)
        }

    def note_score(self, tools: tuple[ToolSpec, ...], score: ToolScore) -> None:
        """Whoever ran them, the student or the instructor. Drafts are not kept."""
        if any(work.tools == tools for work in self.handed_in().values()):
            self._scores[_name(*_as_json(tools))] = score

    def score_of(self, tools: tuple[ToolSpec, ...]) -> ToolScore | None:
        score = self._scores.get(_name(*_as_json(tools)))
        return ToolScore(*score) if score else None

    def reach(self, student: str, place: Place) -> None:
        self._reached[_name(student, *place)] = True

    def reached(self) -> dict[Place, set[str]]:
        found: dict[Place, set[str]] = defaultdict(set)
        for (student, *place), _ in _rows(self._reached):
            found[Place(*place)].add(student)
        return found


def _name(*parts: object) -> str:
    return json.dumps(parts)


def _rows(values: Kept) -> list[tuple[Any, Any]]:
    """A student may replace a value while they are read."""
    return [(json.loads(name), value) for name in values if (value := values.get(name))]


def _as_json(tools: tuple[ToolSpec, ...]) -> list[object]:
    return [tool.model_dump(mode="json") for tool in tools]
