"""Tool descriptions: does the agent's first Action go to the source that has the answer?"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from typing import NamedTuple

from core.base.texts import Language, text
from core.course.folder import Course
from core.course.recordings import RecordingKey
from core.course.samples import NEWS
from core.course.wordings import (
    PAIRINGS,
    as_listed,
    crossed,
    neutral_names,
    orders,
    require_material,
    worded,
)
from core.experiments.design import Condition, Experiment, Runs, Verdict, by_id, named
from core.models.settings import Settings
from core.running.first_steps import first_step_spec
from core.runs.run import Run
from core.runs.spec import RunSpec, ToolSpec


class Tool(NamedTuple):
    source: str
    name: str
    wordings: tuple[str, ...]  # Its description is these in a row.


Toolbox = tuple[Tool, ...]  # what a condition changes


@dataclass(frozen=True)
class FirstActions(Experiment):
    """An experiment whose runs are judged by the source that they search first."""

    def wanted(self, question: str) -> str:
        return self.question(question).sources[0]

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        """By the source behind the tool, so that `tool1` and a telling name can be compared."""
        run = runs[0]
        first = next((e for e in run.events if e.kind in ("action", "answer", "unreadable")), None)
        if not first or first.kind == "unreadable":
            return Verdict("broken")
        sources = {tool.name: self.course.source_of(tool) for tool in run.spec.tools}
        chosen = sources.get(first.tool or "", "")
        return Verdict("right" if chosen == self.wanted(question) else "wrong", chosen)


@dataclass(frozen=True)
class Descriptions(FirstActions):
    scene = "descriptions"

    def condition(self, id_: str) -> Condition[Toolbox]:
        return _conditions_on(self.course)[id_]

    def tools(self, condition: str) -> tuple[ToolSpec, ...]:
        toolbox = self.condition(condition).change
        return tuple(worded(self.course, *tool, self.language) for tool in toolbox)

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        return first_step_spec(self.wording(key.question), settings, self.tools(key.condition))

    def pairs(self) -> list[tuple[str, str]]:
        if self.conditions != crossed(course := self.course):
            return super().pairs()
        # Both changes, the description alone, and the name alone.
        others = ("telling_precise", "neutral_precise", "telling_vague")
        return [(as_listed("neutral_vague", course), as_listed(o, course)) for o in others]


def with_telling_names(course: Course, language: Language) -> list[ToolSpec]:
    """And precise descriptions: the tools as the chapter has them."""
    return [worded(course, name, name, ["precise"], language) for name in course.names]


@cache
def _conditions_on(course: Course) -> dict[str, Condition[Toolbox]]:
    neutral, conditions = neutral_names(course.names), []
    for (pairing, (is_telling, wording)), (order, sources) in product(
        PAIRINGS.items(), orders(course).items()
    ):
        tools = tuple(Tool(s, s if is_telling else neutral[s], (wording,)) for s in sources)
        label = partial(_pairing_label, course, pairing, order)
        conditions.append(Condition(f"{pairing}_{order}", label, tools))
    reports = tuple(Tool(source, source, ("precise",)) for source in course.names)
    for wording in ("blank", "precise"):
        conditions.append(named(f"news_{wording}", (*reports, Tool(NEWS, NEWS, (wording,)))))
    return by_id(*conditions)


def _pairing_label(course: Course, pairing: str, order: str, language: Language) -> str:
    first = course.source(orders(course)[order][0], language)
    in_order = text("course.first", language, name=first.subject[0])
    is_telling, wording = PAIRINGS[pairing]
    names = text("condition.telling" if is_telling else "condition.neutral", language)
    return f"{text(f'condition.{wording}', language)} ({names}, {in_order})"


def _on(course: Course, name: str, language: Language, conditions: Sequence[str]) -> Descriptions:
    require_material(name, course)
    asked = course.questions_for(name)
    return Descriptions(course.language_for(language), tuple(conditions), asked, course=course)


def vague_and_precise(language: Language, course: Course) -> Descriptions:
    """The names are neutral on both sides, so that only the description changes."""
    pair = [as_listed(pairing, course) for pairing in ("neutral_vague", "neutral_precise")]
    return _on(course, "descriptions", language, pair)


def whole_set(language: Language, course: Course) -> Descriptions:
    return _on(course, "descriptions", language, crossed(course))


def news(language: Language, course: Course) -> Descriptions:
    return _on(course, "news", language, ("news_blank", "news_precise"))
