"""The exercise on descriptions: how likely is the right tool, for each wording and question?"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations

from core.base.texts import Language, text
from core.course.folder import Course
from core.course.recordings import RecordingKey
from core.course.samples import NEWS
from core.course.wordings import (
    CLAUSES,
    EXERCISE_SIZE,
    REWRITES,
    exercise_questions,
    exercise_sources,
    neutral_names,
    require_material,
    rewrites,
)
from core.experiments.claims.descriptions import Descriptions, Tool, Toolbox
from core.experiments.design import Condition, Runs, by_id, named
from core.models.settings import Settings
from core.running.first_steps import choice_spec
from core.runs.spec import RunSpec, ToolSpec

VAGUE, PRECISE, OWN = "builder_blank", "precise", "own"
CLAUSE_SETS = [each for size in range(len(CLAUSES) + 1) for each in combinations(CLAUSES, size)]


@dataclass(frozen=True)
class Exercise(Descriptions):
    own_tools: tuple[ToolSpec, ...] = ()

    def condition(self, id_: str) -> Condition[Toolbox]:
        return _conditions_on(self.course)[id_]

    def tools(self, condition: str) -> tuple[ToolSpec, ...]:
        return self.own_tools if condition == OWN else super().tools(condition)

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        return choice_spec(self.wording(key.question), settings, self.tools(key.condition))

    def pairs(self) -> list[tuple[str, str]]:
        if self.conditions[-1] == PRECISE:
            return [(other, PRECISE) for other in self.conditions[:-1]]
        return super().pairs()


def with_clauses(clauses: Collection[str]) -> str:
    """The id of the condition whose descriptions have just these clauses."""
    chosen = [clause for clause in CLAUSES if clause in clauses]
    return "_".join(["builder", *chosen]) if chosen else VAGUE


@cache
def _conditions_on(course: Course) -> dict[str, Condition[Toolbox]]:
    names = neutral_names(exercise_sources(course))

    def toolbox(*wordings: str) -> Toolbox:
        return tuple(Tool(source, name, wordings) for source, name in names.items())

    built = (
        Condition(with_clauses(clauses), partial(_clauses_label, clauses), toolbox(*clauses))
        for clauses in CLAUSE_SETS
        if clauses
    )
    whole = (named(wording, toolbox(wording)) for wording in (*REWRITES, PRECISE))
    return by_id(named(VAGUE, toolbox("vague")), *built, *whole, named(OWN, toolbox()))


def _clauses_label(clauses: Sequence[str], language: Language) -> str:
    return " + ".join(text(f"clause_short.{clause}", language) for clause in clauses)


def _on(course: Course, needed: str, language: Language, conditions: Sequence[str]) -> Exercise:
    require_material(needed, course)
    asked = exercise_questions(course)
    return Exercise(course.language_for(language), tuple(conditions), asked, course=course)


def vague_and_precise(language: Language, course: Course) -> Exercise:
    """Any course has these two, whether or not it gives clauses and rewrites."""
    return _on(course, "descriptions", language, (VAGUE, PRECISE))


def builder(language: Language, course: Course) -> Exercise:
    return _on(course, "builder", language, [with_clauses(each) for each in CLAUSE_SETS])


def overlap(language: Language, course: Course) -> Exercise:
    return _on(course, "overlap", language, (*rewrites(course), PRECISE))


def own(language: Language, course: Course, tools: Sequence[ToolSpec]) -> Exercise:
    """Descriptions of other sources than the exercise's are scored on those sources' questions."""
    whole, sources = vague_and_precise(language, course), tuple(map(course.source_of, tools))
    if sources != exercise_sources(course):
        chosen = course.questions_for("news" if NEWS in sources else "descriptions")
        whole = replace(whole, questions=chosen[:EXERCISE_SIZE])
    return replace(whole, conditions=(OWN,), own_tools=tuple(tools))
