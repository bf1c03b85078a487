"""What the students answered, handed in and reached."""

import json
from collections import defaultdict
from typing import Any, Literal, NamedTuple

from core.classroom.database import ClassValues
from core.course.current import course
from core.course.curriculum import Place, lessons
from core.runs.spec import ToolSpec


class ClassQuestion(NamedTuple):
    kind: Literal["predict", "check", "quiz"]
    name: str  # the lesson's, or the quiz question's

    @property
    def lesson(self) -> str:
        return "review" if self.kind == "quiz" else self.name.partition("-")[0]

    @property
    def fault(self) -> str:
        """Break it asks for one prediction a fault, and names it `break_it-NAME`."""
        return self.name.partition("-")[2] if self.lesson == "break_it" else ""

    @property
    def course_id(self) -> str:
        """Of the course that its answer depends on, if that is an instructor's own."""
        row = lessons().get(self.lesson)
        return course().id if self.kind == "predict" and row and row.any_course else ""


class Answer(NamedTuple):
    choice: str
    is_right: bool | None  # None for a prediction that no recording could judge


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
        self._answers = ClassValues("answers")
        self._handed_in = ClassValues("handed_in")
        self._scores = ClassValues("scores")
        self._reached = ClassValues("reached")

    def answer(self, student: str, question: ClassQuestion, choice: str) -> None:
        """Only the first counts: a later one may have seen the result."""
        self._answers.keep_first(_answer_name(student, question), Answer(choice, None))

    def mark(self, student: str, question: ClassQuestion, right_choice: str) -> None:
        """For each student apart, since a run may end one way in Korean and another in English."""
        name = _answer_name(student, question)
        if (given := self._answers.get(name)) and Answer(*given).is_right is None:
            self._answers[name] = Answer(given[0], given[0] == right_choice)

    def answers(self) -> dict[ClassQuestion, dict[str, Answer]]:
        """For each question, by student. Guesses about another course are left out."""
        found: dict[ClassQuestion, dict[str, Answer]] = defaultdict(dict)
        for (student, kind, name, *about), answer in _rows(self._answers):
            if "".join(about) == (question := ClassQuestion(kind, name)).course_id:
                found[question][student] = Answer(*answer)
        return found

    def hand_in(self, student: str, work: HandedIn) -> None:
        """It replaces their earlier work of the same kind. If the disk refuses it, this raises."""
        name = _name(student, bool(work.tools))
        self._handed_in.write_now(name, (work.question, _as_json(work.tools)))

    def handed_in(self) -> dict[tuple[str, bool], HandedIn]:
        """By student, and by whether it is tools."""
        return {
            (student, has_tools): HandedIn(question, tuple(map(ToolSpec.model_validate, tools)))
            for (student, has_tools), (question, tools) in _rows(self._handed_in)
        }

    def note_score(self, tools: tuple[ToolSpec, ...], score: ToolScore) -> None:
        """Whoever ran them, the student or the instructor. Drafts are not kept."""
        handed_in = (written for _, written in self._handed_in.whole().values())
        if self.score_of(tools) != score and _as_json(tools) in handed_in:
            self._scores[_name(*_as_json(tools))] = score

    def score_of(self, tools: tuple[ToolSpec, ...]) -> ToolScore | None:
        score = self._scores.get(_name(*_as_json(tools)))
        return ToolScore(*score) if score else None

    def reach(self, student: str, place: Place) -> None:
        self._reached.keep_first(_name(student, *place), True)

    def reached(self) -> dict[Place, set[str]]:
        found: dict[Place, set[str]] = defaultdict(set)
        for (student, *place), _ in _rows(self._reached):
            found[Place(*place)].add(student)
        return found


def _name(*parts: object) -> str:
    return json.dumps(parts)


def _answer_name(student: str, question: ClassQuestion) -> str:
    return _name(student, *question, *filter(None, [question.course_id]))


def _rows(values: ClassValues) -> list[tuple[Any, Any]]:
    return [(json.loads(name), value) for name, value in values.whole().items()]


def _as_json(tools: tuple[ToolSpec, ...]) -> list[object]:
    return [tool.model_dump(mode="json") for tool in tools]
