"""Tool descriptions: does the agent's first Action go to the source that has the answer?"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from typing import NamedTuple

from core.base.texts import Language, text
from core.course.current import course, course_of
from core.course.folder import Course
from core.course.questions import questions
from core.course.recordings import RecordingKey
from core.course.samples import NEWS, source_of
from core.course.wordings import (
    PAIRINGS,
    as_listed,
    crossed,
    neutral_names,
    orders,
    require_material,
    worded,
)
from core.experiments.conditions import Condition, by_id, named
from core.experiments.design import Experiment, Runs, Verdict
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
class Descriptions(Experiment):
    scene = "descriptions"

    @property
    def material(self) -> Course:
        return course_of(self.questions[0]) if self.questions else course()

    def condition(self, id_: str) -> Condition[Toolbox]:
        return _conditions_on(self.material)[id_]

    def tools(self, condition: str) -> tuple[ToolSpec, ...]:
        toolbox = self.condition(condition).change
        return tuple(worded(self.material, *tool, self.language) for tool in toolbox)

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        return first_step_spec(self.wording(key.question), settings, self.tools(key.condition))

    def pairs(self) -> list[tuple[str, str]]:
        if self.conditions != crossed(material := self.material):
            return super().pairs()
        # Both changes, the description alone, and the name alone.
        others = ("telling_precise", "neutral_precise", "telling_vague")
        return [(as_listed("neutral_vague", material), as_listed(o, material)) for o in others]

    def wanted(self, question: str) -> str:
        return questions()[question].sources[0]

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        return grade_first_action(runs[0], self.wanted(question))


def grade_first_action(run: Run, wanted: str) -> Verdict:
    """It reads the source behind the tool, so that `tool1` and a telling name can be compared."""
    first = next((e for e in run.events if e.kind in ("action", "answer", "unreadable")), None)
    if not first or first.kind == "unreadable":
        return Verdict("broken")
    chosen = next((source_of(tool) for tool in run.spec.tools if tool.name == first.tool), "")
    return Verdict("right" if chosen == wanted else "wrong", chosen)


def with_telling_names(material: Course, language: Language) -> list[ToolSpec]:
    """And precise descriptions: the tools as the chapter has them."""
    return [worded(material, name, name, ["precise"], language) for name in material.names]


@cache
def _conditions_on(material: Course) -> dict[str, Condition[Toolbox]]:
    neutral, conditions = neutral_names(material.names), []
    for (pairing, (is_telling, wording)), (order, sources) in product(
        PAIRINGS.items(), orders(material).items()
    ):
        tools = tuple(Tool(s, s if is_telling else neutral[s], (wording,)) for s in sources)
        label = partial(_pairing_label, material, pairing, order)
        conditions.append(Condition(f"{pairing}_{order}", label, tools))
    reports = tuple(Tool(source, source, ("precise",)) for source in material.names)
    for wording in ("blank", "precise"):
        conditions.append(named(f"news_{wording}", (*reports, Tool(NEWS, NEWS, (wording,)))))
    return by_id(*conditions)


def _pairing_label(material: Course, pairing: str, order: str, language: Language) -> str:
    first = material.source(orders(material)[order][0], language)
    in_order = text("course.first", language, name=first.subject[0])
    is_telling, wording = PAIRINGS[pairing]
    names = text("condition.telling" if is_telling else "condition.neutral", language)
    return f"{text(f'condition.{wording}', language)} ({names}, {in_order})"


def _on(taught: Course, name: str, language: Language, conditions: Sequence[str]) -> Descriptions:
    require_material(name, taught)
    chosen = taught.questions_for(name)
    return Descriptions(taught.language_for(language), tuple(conditions), chosen)


def vague_and_precise(language: Language) -> Descriptions:
    """The names are neutral on both sides, so that only the description changes."""
    taught = course()
    pair = [as_listed(pairing, taught) for pairing in ("neutral_vague", "neutral_precise")]
    return _on(taught, "descriptions", language, pair)


def whole_set(language: Language) -> Descriptions:
    return _on(taught := course(), "descriptions", language, crossed(taught))


def news(language: Language) -> Descriptions:
    return _on(course(), "news", language, ("news_blank", "news_precise"))
