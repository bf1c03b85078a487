"""Tool descriptions: does the agent's first Action go to the source that has the answer?"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from core.base.texts import Language
from core.course.questions import questions
from core.course.recordings import RecordingKey
from core.course.samples import NEWS, SAMPLE_NAMES, sample_document, source_of
from core.experiments.design import Experiment, Runs, Verdict
from core.models.settings import Settings
from core.running.specs import first_step_spec, new_spec, with_probe
from core.runs.prompts import read_prompt_file
from core.runs.run import Run
from core.runs.spec import RunSpec, ToolSpec

NEUTRAL_NAMES = {"japan_ict": "tool1", "usa_ict": "tool2"}
ORDERS = ("japan_first", "usa_first")
PAIRINGS = ("neutral_vague", "neutral_precise", "telling_vague", "telling_precise")
CROSSED = tuple(f"{pairing}_{order}" for pairing, order in product(PAIRINGS, ORDERS))
VAGUE, PRECISE = "neutral_vague_japan_first", "telling_precise_japan_first"  # the chapter's pair
CLAUSES = ("does", "when", "examples", "not")
OWN = "own"

# Half are about each country. Six name none, and are hard: the model has to know whose they are.
BUILDER_QUESTIONS = (
    *("us_ai_institute", "jp_school_computers", "bead_largest_share", "rapidus_city"),
    *("us_tsmc_city", "jp_wafers", "willow_qubits", "fugaku_city"),
)
QUESTIONS = (
    *BUILDER_QUESTIONS,
    *("us_fcc_chair", "jp_digital_agency", "us_factory_award", "jp_legacy_loss"),
    *("us_internet_discount", "jp_personal_data", "us_child_privacy", "jp_cloud_supplier"),
    *("us_ransomware", "jp_ransomware", "nairr_leader", "geniac_startup"),
)
HARD = frozenset(name for name in QUESTIONS if not name.startswith(("us_", "jp_")))
NEWS_QUESTIONS = (
    "news_outage",
    "us_ai_institute",
    "news_merger",
    "jp_wafers",
    "news_fine",
    "news_chip",
)


@dataclass(frozen=True)
class Descriptions(Experiment):
    own_tools: tuple[ToolSpec, ...] = ()

    scene = "descriptions"

    def tools(self, condition: str) -> tuple[ToolSpec, ...]:
        return self.own_tools if condition == OWN else tools_for(condition, self.language)

    def spec(self, take: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        question, tools = self.wording(take.question), self.tools(take.condition)
        if take.condition.startswith("whole_"):
            return new_spec(question, settings, tools=tools)
        return with_probe(first_step_spec(question, settings, tools, with_input=False))

    def pairs(self) -> list[tuple[str, str]]:
        if self.conditions == CROSSED:  # both changes; the description alone; the name alone
            others = (PRECISE, "neutral_precise_japan_first", "telling_vague_japan_first")
            return [(VAGUE, other) for other in others]
        if OWN in self.conditions:
            return [(OWN, baseline) for baseline in self.conditions[1:]]
        return super().pairs()

    def wanted(self, question: str) -> str:
        return questions()[question].fact[0].tool

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        return grade_first_action(runs[0], self.wanted(question))


def grade_first_action(run: Run, wanted: str) -> Verdict:
    """It reads the source behind the tool, so that `tool1` and `japan_ict` can be compared."""
    first = next((e for e in run.events if e.kind in ("action", "answer", "unreadable")), None)
    if not first or first.kind == "unreadable":
        return Verdict("broken")
    chosen = next((source_of(tool) for tool in run.spec.tools if tool.name == first.tool), "")
    return Verdict("right" if chosen == wanted else "wrong", chosen)


def tools_for(condition: str, language: Language) -> tuple[ToolSpec, ...]:
    """A condition's name spells out its tools."""
    wordings = read_prompt_file("descriptions", language)

    def tool(source: str, name: str, *kinds: str) -> ToolSpec:
        description = " ".join(wordings[source][kind] for kind in kinds)
        document = sample_document(source, language)
        return ToolSpec(name=name, description=description, document=document)

    match condition.removeprefix("whole_").split("_"):
        case ["builder", *clauses]:
            kinds = [clause for clause in clauses if clause != "blank"]
            return tuple(tool(source, name, *kinds) for source, name in NEUTRAL_NAMES.items())
        case ["overlap"]:
            return tuple(tool(source, name, "overlap") for source, name in NEUTRAL_NAMES.items())
        case ["news", kind]:
            return (*tools_for(PRECISE, language), tool(NEWS, NEWS, kind))
        case [names, kind, first, _]:
            sources = SAMPLE_NAMES if first == "japan" else SAMPLE_NAMES[::-1]
            return tuple(
                tool(source, NEUTRAL_NAMES[source] if names == "neutral" else source, kind)
                for source in sources
            )
    raise ValueError(condition)


def builder_condition(clauses: Collection[str]) -> str:
    return "builder_" + ("_".join(clause for clause in CLAUSES if clause in clauses) or "blank")


def opening(language: Language) -> Descriptions:
    """Whole runs, which show what a wrong first Action leads to."""
    return Descriptions(language, (f"whole_{VAGUE}", f"whole_{PRECISE}"), QUESTIONS[:1])


def whole_set(language: Language) -> Descriptions:
    return Descriptions(language, CROSSED, QUESTIONS)


def builder(language: Language) -> Descriptions:
    sets = (chosen for size in range(len(CLAUSES) + 1) for chosen in combinations(CLAUSES, size))
    return Descriptions(language, tuple(map(builder_condition, sets)), BUILDER_QUESTIONS)


def news(language: Language) -> Descriptions:
    return Descriptions(language, ("news_blank", "news_precise"), NEWS_QUESTIONS)


def overlap(language: Language) -> Descriptions:
    return Descriptions(language, ("overlap", "neutral_precise_japan_first"), BUILDER_QUESTIONS)


def own(language: Language, tools: Sequence[ToolSpec]) -> Descriptions:
    if any(source_of(tool) == NEWS for tool in tools):
        conditions, chosen = ("news_blank", "news_precise"), NEWS_QUESTIONS
        return Descriptions(language, (OWN, *conditions), chosen, tuple(tools))
    return Descriptions(language, (OWN, VAGUE, PRECISE), QUESTIONS, tuple(tools))
