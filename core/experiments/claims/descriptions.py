"""Tool descriptions: does the agent's first Action go to the source that has the answer?"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from core.base.messages import BadInputError
from core.base.texts import Language
from core.course.current import course, course_of, shipped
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
from core.experiments.design import Experiment, Runs, Verdict
from core.models.settings import Settings
from core.running.specs import first_step_spec, new_spec, with_probe
from core.runs.run import Run
from core.runs.spec import RunSpec, ToolSpec

OWN = "own"
BUILDER_SIZE = 8  # questions, since it has sixteen conditions


@dataclass(frozen=True)
class Descriptions(Experiment):
    own_tools: tuple[ToolSpec, ...] = ()

    scene = "descriptions"

    def tools(self, condition: str) -> tuple[ToolSpec, ...]:
        if condition == OWN:
            return self.own_tools
        return tools_for(condition, self.language, course_of(self.questions[0]))

    def spec(self, take: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        question, tools = self.wording(take.question), self.tools(take.condition)
        if take.condition in map(as_whole_run, crossed(course_of(take.question))):
            return new_spec(question, settings, tools=tools)
        return with_probe(first_step_spec(question, settings, tools, with_input=False))

    def pairs(self) -> list[tuple[str, str]]:
        if self.conditions == crossed(material := course_of(self.questions[0])):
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


def tools_for(
    condition: str, language: Language, material: Course | None = None
) -> tuple[ToolSpec, ...]:
    """A condition's name spells out its tools. By default they are the current course's."""
    material = material or course()
    neutral = neutral_names(material)

    def tools(names: Mapping[str, str], *kinds: str) -> tuple[ToolSpec, ...]:
        return tuple(worded(material, source, names[source], kinds, language) for source in names)

    match condition.removeprefix("whole_").split("_"):
        case ["builder", *clauses]:
            return tools(neutral, *(clause for clause in clauses if clause != "blank"))
        case ["overlap"]:
            return tools(neutral, "overlap")
        case ["news", kind]:
            reports = tools_for(as_listed("telling_precise", material), language, material)
            return reports + tools({NEWS: NEWS}, kind)
        case [naming, kind, *order]:
            sources = orders(material)["_".join(order)]
            return tools({s: neutral[s] if naming == "neutral" else s for s in sources}, kind)
    raise ValueError(condition)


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
    return _names_no_subject(course_of(question), question)


def _names_no_subject(material: Course, question: str) -> bool:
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


# The same for our own course, whichever is being taught.
NEUTRAL_NAMES, ORDERS, CROSSED = (
    neutral_names(shipped()),
    tuple(orders(shipped())),
    crossed(shipped()),
)
VAGUE, PRECISE = (as_listed(pairing, shipped()) for pairing in (PAIRINGS[0], PAIRINGS[-1]))
QUESTIONS, NEWS_QUESTIONS = map(shipped().questions_for, ("descriptions", "news"))
BUILDER_QUESTIONS = QUESTIONS[:BUILDER_SIZE]
HARD = frozenset(name for name in QUESTIONS if _names_no_subject(shipped(), name))
