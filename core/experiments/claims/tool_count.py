"""Does tool choice get worse as tools are added, and does a shortlist help?"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial

from core.base.texts import Language, text
from core.course.questions import read_bank
from core.course.recordings import RecordingKey
from core.experiments.claims.company import company_spec
from core.experiments.design import Condition, Experiment, Runs, Verdict, by_id
from core.models.settings import Settings
from core.runs.run import Run
from core.runs.spec import Mode, RunSpec, ToolSpec
from core.tools.kit import WEB_SEARCH, kit
from core.tools.lookup import company_tools

COUNTS = (3, 7, 15)
MODES: dict[str, Mode] = {"all": "model_decides", "shortlist": "shortlist"}


def offered(kind: str, count: int) -> Condition[tuple[Mode, int]]:
    """Its change is how the tools are offered, and how many there are."""
    label = partial(text, f"condition.count_{kind}", count=count)
    return Condition(f"{kind}_{count}", label, (MODES[kind], count))


CONDITIONS = by_id(*(offered(kind, count) for count in COUNTS for kind in MODES))
# Four for each of the first three tools, so that every condition has the right one.
QUESTIONS = (
    *("leave", "remote_days", "receipts", "lockout"),
    *("headcount", "whose_team", "whose_task", "job_title"),
    *("marketing_sales", "best_quarter", "total_sales", "first_quarter"),
)


def decoys(language: Language) -> list[ToolSpec]:
    wordings = read_bank("company")["decoys"]
    return [ToolSpec(name=name, description=wordings[name][language]) for name in wordings]


@dataclass(frozen=True)
class ToolCount(Experiment):
    """Only the first step is asked for, so no tool is run: neither the web search nor a decoy."""

    scene = "tool-count"
    table = CONDITIONS

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        mode, count = CONDITIONS[key.condition].change
        language, question = self.language, self.wording(key.question)
        tools = [*company_tools(language), kit()[WEB_SEARCH].spec(language), *decoys(language)]
        return company_spec(question, settings, tools[:count], mode).changed(first_step_only=True)

    def pairs(self) -> list[tuple[str, str]]:
        return [("all_3", "all_15"), ("all_15", "shortlist_15")]

    def shared_prefix(self, key: RecordingKey) -> Hashable:
        mode, _ = CONDITIONS[key.condition].change
        return self.wanted(key.question) if mode == "shortlist" else key.condition

    def calls(self, spec: RunSpec | None) -> tuple[int, int]:
        return 1, 1

    def wanted(self, question: str) -> str:
        return self.question(question).fact[0].tool

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        first = next((e for e in runs[0].events if e.kind in ("action", "answer")), None)
        if not first:
            return Verdict("broken")
        return Verdict(
            "right" if first.tool == self.wanted(question) else "wrong", first.tool or ""
        )


def whole_set(language: Language) -> ToolCount:
    return ToolCount(language, tuple(CONDITIONS), QUESTIONS)
