"""What the class learnt, as counts. No row of it tells one student from another."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from core.base.sheets import as_csv
from core.base.texts import Language, catalogue, text
from core.classroom.student_work import Answer, ClassQuestion, StudentWork, ToolScore
from core.course.curriculum import Place, lessons
from core.runs.spec import ToolSpec

MOST_MISSED = 5
CSV_COLUMNS = ("part", "page", "screen", "item", "answer", "count", "out_of", "right", "model")

GuessWords = Callable[[str, str], str]  # From a lesson and a guess, the set-up that it picks.


class Choice(NamedTuple):
    wording: str
    students: int
    right: int  # of those students


class Asked(NamedTuple):
    question: ClassQuestion
    wording: str
    place: Place
    choices: list[Choice]  # the most chosen first
    missed: int
    marked: int

    @property
    def students(self) -> int:
        return sum(choice.students for choice in self.choices)


class Reach(NamedTuple):
    page: str
    opened: int
    finished: int  # saw all of its screens


class Report(NamedTuple):
    students: int
    asked: list[Asked]  # in the course's order
    reach: list[Reach]
    descriptions: list[tuple[tuple[ToolSpec, ...], ToolScore | None]]  # the best first

    @property
    def most_missed(self) -> list[Asked]:
        missed = [each for each in self.asked if each.missed]
        return sorted(missed, key=lambda each: (-each.missed, each.marked))[:MOST_MISSED]

    def to_csv(self) -> bytes:
        rows: list[tuple[object, ...]] = [CSV_COLUMNS]
        for asked in self.asked:
            about = (asked.question.kind, *asked.place, asked.wording)
            rows += [
                (*about, c.wording, c.students, asked.students, c.right, "") for c in asked.choices
            ]
        for page, opened, finished in self.reach:
            rows.append(("opened", page, "", "", "", opened, self.students, "", ""))
            rows.append(("finished", page, "", "", "", finished, self.students, "", ""))
        for tools, score in self.descriptions:
            written = "\n".join(f"{tool.name}: {tool.description}" for tool in tools)
            correct, n, model = score or ("", "", "")
            rows.append(("descriptions", "descriptions", "own", written, "", correct, n, "", model))
        return as_csv(rows)


def class_report(work: StudentWork, language: Language, words: GuessWords | None = None) -> Report:
    reached = work.reached()
    students = len(set().union(*reached.values()))
    return Report(students, questions_asked(work, language, words), _reach(reached), _scored(work))


def questions_asked(work: StudentWork, language: Language, words: GuessWords | None) -> list[Asked]:
    places = [place for lesson in lessons().values() for place in lesson.places]
    asked = [
        _count(question, list(answers.values()), language, words)
        for question, answers in work.answers().items()
    ]
    return sorted(asked, key=lambda each: (places.index(each.place), each.question))


def _count(
    question: ClassQuestion, answers: list[Answer], language: Language, words: GuessWords | None
) -> Asked:
    title, choice_start = _text_keys(question)

    def wording(key: str) -> str:
        """A later release may have dropped a question that this class answered."""
        return text(key, language) if key in catalogue(language) else key

    def answered(choice: str) -> str:
        """Away from its screen, "A does better" says nothing."""
        if words and choice_start == "guess.":
            return words(question.name, choice)
        return wording(choice_start + choice)

    chosen = Counter(answer.choice for answer in answers)
    right = Counter(answer.choice for answer in answers if answer.is_right)
    choices = [Choice(answered(c), n, right[c]) for c, n in chosen.most_common()]
    marked = sum(answer.is_right is not None for answer in answers)
    asks = wording(title)
    if question.fault:
        asks = f"{wording(f'condition.{question.fault}')}: {asks}"
    return Asked(question, asks, _place_of(question), choices, marked - right.total(), marked)


def _text_keys(question: ClassQuestion) -> tuple[str, str]:
    """The key of the question's sentence, and how the keys of its choices begin."""
    kind, name = question
    if kind == "quiz":
        return f"review_quiz.{name}", f"review_quiz.{name}_"
    if kind == "check":
        return f"{name}.check", f"{name}.check_"
    return ("break_it.predict", "harm.") if question.fault else (f"{name}.predict", "guess.")


def _place_of(question: ClassQuestion) -> Place:
    lesson = lessons().get(question.lesson, lessons()["review"])
    return lesson.places[-1 if question.kind == "check" else 0]


def _reach(reached: dict[Place, set[str]]) -> list[Reach]:
    return [
        Reach(
            lesson.page,
            len(
                set().union(*(seen for place, seen in reached.items() if place.page == lesson.page))
            ),
            len(set.intersection(*(reached[place] for place in lesson.places))),
        )
        for lesson in lessons().values()
        if lesson.section != "teach"
    ]


def _scored(work: StudentWork) -> list[tuple[tuple[ToolSpec, ...], ToolScore | None]]:
    """Ties are in the order of their words, since the order of handing in could give one away."""
    handed_in = sorted((each.tools for each in work.handed_in().values() if each.tools), key=str)
    scored = [(tools, work.score_of(tools)) for tools in handed_in]
    return sorted(scored, key=lambda each: -each[1].correct / each[1].n if each[1] else 1)
