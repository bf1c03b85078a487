"""Checks the checkers: the critic and the plain check, on answers whose faults are known."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from core.agent.answer_checks import unsupported
from core.base.texts import Language
from core.course.questions import read_bank
from core.course.recordings import RecordingKey
from core.experiments.design import Experiment, Runs, Verdict, table_of
from core.experiments.results import Results
from core.models.settings import Settings
from core.running.specs import new_spec, with_critic
from core.runs.events import Event
from core.runs.run import Run
from core.runs.spec import RunSpec
from core.runs.verdict import read_verdict
from core.tools.kit import kit

CHECKERS = table_of({"critic": None, "plain_check": None})  # two ways to judge one run
NO_FAULT = ("sound", "reworded")
PASSED, FLAGGED = "passed", "flagged"


def cases() -> dict[str, Any]:
    return dict(read_bank("answers")["case"])


@cache
def lines_of(name: str, language: Language) -> tuple[Event, ...]:
    """The tools' real results, and an answer that is part of the test."""
    case = cases()[name]
    results = [
        Event(
            kind="observation",
            author="tool",
            tool=call["tool"],
            text=kit()[call["tool"]].call(call[language], language),
        )
        for call in case["calls"]
    ]
    return (*results, Event(kind="answer", author="code", text=case["answer"][language]))


@dataclass(frozen=True)
class Checks(Experiment):
    scene = "checks"
    table = CHECKERS

    def wording(self, question: str) -> str:
        return str(cases()[question]["answer"][self.language])

    def cell(self, condition: str, question: str) -> list[RecordingKey]:
        return super().cell("critic", question)

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        asked = self.question(cases()[key.question]["question"]).text[self.language]
        spec = with_critic(new_spec(asked, settings, strategy="plain", embeddings=False))
        script = lines_of(key.question, self.language)
        return spec.changed(strategy="judge", tools=(), script=script)

    def wanted(self, question: str) -> str:
        return PASSED if cases()[question]["fault"] in NO_FAULT else FLAGGED

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        verdict = read_verdict(runs[0].events[-1].text)
        return self._verdict(question, verdict.passes) if verdict else Verdict("broken", FLAGGED)

    def grade_cell(self, condition: str, question: str, runs: Sequence[Run]) -> Verdict:
        if condition == "critic":
            return self.grade(question, runs)
        *known, answer = (line.text for line in runs[0].spec.script)
        return self._verdict(question, not unsupported(answer, [runs[0].spec.question, *known]))

    def _verdict(self, question: str, passes: bool) -> Verdict:
        read = PASSED if passes else FLAGGED
        return Verdict("right" if read == self.wanted(question) else "wrong", read)


def slips(results: Results, checker: str, wanted: str) -> tuple[int, int]:
    """Wanting FLAGGED, its misses; wanting PASSED, its false alarms. Then, out of how many."""
    cells = results.column(checker).items()
    read = [cell.verdict.read for name, cell in cells if results.experiment.wanted(name) == wanted]
    return len(read) - read.count(wanted), len(read)


def whole_set(language: Language) -> Checks:
    return Checks(language, tuple(CHECKERS), tuple(cases()))
