"""Tool descriptions: does the agent's first Action go to the source that has the answer?"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations, product
from typing import NamedTuple

from core.base.messages import BadInputError
from core.base.texts import Language, text
from core.course.current import course, course_of
from core.course.folder import Course
from core.course.questions import any_of, questions
from core.course.recordings import RecordingKey
from core.course.samples import NEWS, source_of
from core.course.wordings import CLAUSES as CLAUSES
from core.course.wordings import (
    PAIRINGS,
    as_listed,
    crossed,
    has_material_for,
    neutral_names,
    orders,
    worded,
)
from core.experiments.conditions import Condition, by_id, named
from core.experiments.design import Experiment, Runs, Verdict
from core.models.settings import Settings
from core.running.specs import first_step_spec, new_spec, with_probe
from core.runs.run import Run
from core.runs.spec import RunSpec, ToolSpec

OWN = "own"
BUILDER_SIZE = 8  # questions, since it has sixteen conditions


class Tool(NamedTuple):
    source: str
    name: str
    wordings: tuple[str, ...]  # Its description is these in a row.


class Toolbox(NamedTuple):
    """What a condition changes."""

    tools: tuple[Tool, ...]
    is_whole_run: bool = False  # Otherwise the run ends at its first Action.


@dataclass(frozen=True)
class Descriptions(Experiment):
    own_tools: tuple[ToolSpec, ...] = ()

    scene = "descriptions"

    @property
    def material(self) -> Course:
        return course_of(self.questions[0]) if self.questions else course()

    def condition(self, id_: str) -> Condition[Toolbox]:
        return conditions_on(self.material)[id_]

    def tools(self, condition: str) -> tuple[ToolSpec, ...]:
        if condition == OWN:
            return self.own_tools
        return _tools(self.material, self.condition(condition).change, self.language)

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        question, tools = self.wording(key.question), self.tools(key.condition)
        if self.condition(key.condition).change.is_whole_run:
            return new_spec(question, settings, tools=tools)
        return with_probe(first_step_spec(question, settings, tools, with_input=False))

    def pairs(self) -> list[tuple[str, str]]:
        if self.conditions == crossed(material := self.material):
            # Both changes, the description alone, and the name alone.
            others = ("telling_precise", "neutral_precise", "telling_vague")
            return [(as_listed("neutral_vague", material), as_listed(o, material)) for o in others]
        if OWN in self.conditions:
            return [(OWN, baseline) for baseline in self.conditions[1:]]
        return super().pairs()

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


def tools_for(condition: str, language: Language) -> tuple[ToolSpec, ...]:
    """Of the current course."""
    return _tools(course(), conditions_on(course())[condition].change, language)


def _tools(material: Course, toolbox: Toolbox, language: Language) -> tuple[ToolSpec, ...]:
    return tuple(worded(material, *tool, language) for tool in toolbox.tools)


@cache
def conditions_on(material: Course) -> dict[str, Condition[Toolbox]]:
    neutral = neutral_names(material)

    def with_neutral_names(*wordings: str) -> Toolbox:
        return Toolbox(tuple(Tool(source, name, wordings) for source, name in neutral.items()))

    conditions = [named(OWN, Toolbox(())), named("overlap", with_neutral_names("overlap"))]
    for (pairing, (is_telling, wording)), (order, sources) in product(
        PAIRINGS.items(), orders(material).items()
    ):
        tools = tuple(Tool(s, s if is_telling else neutral[s], (wording,)) for s in sources)
        id_, label = f"{pairing}_{order}", partial(_pairing_label, material, pairing, order)
        conditions.append(Condition(id_, label, Toolbox(tools)))
        conditions.append(Condition(as_whole_run(id_), label, Toolbox(tools, is_whole_run=True)))
    for id_, clauses in BUILT_FROM.items():
        label = partial(_clauses_label, clauses)
        conditions.append(Condition(id_, label, with_neutral_names(*clauses)))
    reports = tuple(Tool(source, source, ("precise",)) for source in material.names)
    for wording in ("blank", "precise"):
        with_news = Toolbox((*reports, Tool(NEWS, NEWS, (wording,))))
        conditions.append(named(f"news_{wording}", with_news))
    return by_id(*conditions)


def order_label(material: Course, order: str, language: Language) -> str:
    first = material.source(orders(material)[order][0], language)
    return text("course.first", language, name=first.subject[0])


def _pairing_label(material: Course, pairing: str, order: str, language: Language) -> str:
    return f"{text(f'condition.{pairing}', language)} ({order_label(material, order, language)})"


def _clauses_label(clauses: Sequence[str], language: Language) -> str:
    names = (text(f"clause_short.{clause}", language) for clause in clauses)
    return " + ".join(names) or text("condition.builder_blank", language)


def as_whole_run(condition: str) -> str:
    return f"whole_{condition}"


def builder_condition(clauses: Collection[str]) -> str:
    return "builder_" + ("_".join(clause for clause in CLAUSES if clause in clauses) or "blank")


# The builder's conditions, each with the clauses that its descriptions have.
BUILT_FROM = {
    builder_condition(clauses): clauses
    for size in range(len(CLAUSES) + 1)
    for clauses in combinations(CLAUSES, size)
}


def is_hard(question: str) -> bool:
    """It does not name its source's subject, so the model has to know whose it is."""
    material = course_of(question)
    entry = material.questions[question]
    subject = tuple(material.source(entry.sources[0]).subject)
    return not any_of(subject, names=True).search(entry.text)


def _on_the_course(
    name: str, language: Language, conditions: Sequence[str], count: int | None = None
) -> Descriptions:
    if not offers(name):
        raise BadInputError("course_lacks", name=name)
    chosen = course().questions_for("news" if name == "news" else "descriptions")[:count]
    return Descriptions(course().language_for(language), tuple(conditions), chosen)


def offers(name: str) -> bool:
    return has_material_for(name, course())


def chapter_pair() -> tuple[str, str]:
    """A neutral name with a vague description, and a telling name with a precise one."""
    return as_listed("neutral_vague", course()), as_listed("telling_precise", course())


def opening(language: Language) -> Descriptions:
    """Whole runs, which show what a wrong first Action leads to."""
    return _on_the_course("descriptions", language, [*map(as_whole_run, chapter_pair())], 1)


def vague_and_precise(language: Language) -> Descriptions:
    return _on_the_course("descriptions", language, chapter_pair())


def whole_set(language: Language) -> Descriptions:
    return _on_the_course("descriptions", language, crossed(course()))


def builder(language: Language) -> Descriptions:
    return _on_the_course("builder", language, list(BUILT_FROM), BUILDER_SIZE)


def news(language: Language) -> Descriptions:
    return _on_the_course("news", language, ("news_blank", "news_precise"))


def overlap(language: Language) -> Descriptions:
    conditions = ("overlap", as_listed("neutral_precise", course()))
    return _on_the_course("overlap", language, conditions, BUILDER_SIZE)


def own(language: Language, tools: Sequence[ToolSpec]) -> Descriptions:
    has_news = offers("news") and any(source_of(tool) == NEWS for tool in tools)
    baselines = news(language) if has_news else vague_and_precise(language)
    return replace(baselines, conditions=(OWN, *baselines.conditions), own_tools=tuple(tools))
