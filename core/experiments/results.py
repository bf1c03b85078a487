"""Grades an experiment's runs, and counts and compares its conditions."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from core.base.sheets import as_csv
from core.course.recordings import EarlierRun, is_result, made_by
from core.experiments.design import Experiment, Outcome, Runs, Verdict
from core.experiments.statistics import NOISE_LEVEL, chance_of_split, wilson
from core.runs.run import Run

CSV_COLUMNS = (
    *("experiment", "language", "model", "condition", "question_id", "question", "tools"),
    *("wanted", "read", "outcome", "calls", "input_tokens", "output_tokens", "seconds", "reply"),
)


class Cell(NamedTuple):
    runs: tuple[Run, ...]
    verdict: Verdict


class Cost(NamedTuple):
    calls: int
    input_tokens: int | None  # None if the server gave no counts
    output_tokens: int | None
    seconds: float


class Score(NamedTuple):
    name: str
    correct: int
    n: int  # questions, less those that the provider failed on
    low: float
    high: float
    broken: int
    errors: int
    ungraded: int = 0  # They count in n, and never as correct.


class Comparison(NamedTuple):
    """Of the questions that were graded in both conditions, those that only one got right."""

    n: int
    only_first: list[str]
    only_second: list[str]

    @property
    def chance(self) -> float:
        return chance_of_split(len(self.only_first), len(self.only_second))

    @property
    def more_than_noise(self) -> bool:
        return self.chance < NOISE_LEVEL


@dataclass(frozen=True)
class Results:
    experiment: Experiment
    runs: Runs  # those that have ended
    in_place_of: Experiment | None = None  # the one that was asked for, if this is on record for it

    @property
    def todays(self) -> Experiment:
        """With the questions that its lesson asks today, which an earlier set need not have."""
        return self.in_place_of or self.experiment

    @cached_property
    def cells(self) -> dict[tuple[str, str], Cell]:
        """By condition and question. A cell that still lacks a run is left out."""
        cells = {}
        for condition in self.experiment.conditions:
            for question in self.experiment.questions:
                keys = self.experiment.cell(condition, question)
                runs = tuple(self.runs[key] for key in keys if key in self.runs)
                if not all(map(is_result, runs)):
                    cells[condition, question] = Cell(runs, Verdict("error"))
                elif len(runs) == len(keys):
                    verdict = self.experiment.grade_cell(condition, question, runs)
                    cells[condition, question] = Cell(runs, verdict)
        return cells

    @cached_property
    def showing(self) -> list[str]:
        """The questions on which the first and last conditions show the idea, the best first."""
        first, *_, second = map(self.column, self.experiment.conditions)
        return [
            question
            for question in sorted(self.experiment.questions, key=self.experiment.rank)
            if question in first and question in second
            if self.experiment.shows_idea(question, first[question].runs, second[question].runs)
        ]

    @property
    def is_whole(self) -> bool:
        return len(self.cells) == len(self.experiment.conditions) * len(self.experiment.questions)

    @property
    def models(self) -> str:
        return ", ".join(sorted({made_by(run) for run in self.runs.values()}))

    @property
    def is_earlier(self) -> bool:
        """An earlier release made its runs, with other requests than today's."""
        return any(isinstance(run, EarlierRun) for run in self.runs.values())

    def column(self, condition: str) -> dict[str, Cell]:
        """The cells that count, by question."""
        return {
            question: cell
            for (name, question), cell in self.cells.items()
            if name == condition and cell.verdict.outcome != "error"
        }

    def score(self, condition: str) -> Score:
        def count(outcome: Outcome) -> int:
            cells = (cell for (name, _), cell in self.cells.items() if name == condition)
            return sum(cell.verdict.outcome == outcome for cell in cells)

        correct, n = count("right"), len(self.column(condition))
        others = count("broken"), count("error"), count("ungraded")
        return Score(condition, correct, n, *wilson(correct, n), *others)

    def scores(self) -> list[Score]:
        return [self.score(condition) for condition in self.experiment.conditions]

    def compare(self, first: str, second: str) -> Comparison:
        ones, others = self.column(first), self.column(second)
        pairs = {
            question: (cell.verdict.outcome == "right", others[question].verdict.outcome == "right")
            for question, cell in ones.items()
            if question in others
            and "ungraded" not in (cell.verdict.outcome, others[question].verdict.outcome)
        }
        return Comparison(
            len(pairs),
            [question for question, pair in pairs.items() if pair == (True, False)],
            [question for question, pair in pairs.items() if pair == (False, True)],
        )

    def cost(self, condition: str) -> Cost:
        return cost_of(*(run for cell in self.column(condition).values() for run in cell.runs))

    def to_csv(self) -> bytes:
        """A row for each cell."""
        rows: list[Iterable[object]] = [CSV_COLUMNS]
        experiment = self.experiment
        for (condition, question), (runs, verdict) in self.cells.items():
            spec = runs[0].spec
            tools = "\n".join(f"{tool.name}: {tool.description}" for tool in spec.tools)
            reply = "\n\n".join(call.reply for run in runs for call in run.calls)
            names = (experiment.scene, experiment.language, spec.model.name, condition, question)
            graded = (experiment.wanted(question), verdict.read, verdict.outcome)
            rows.append((*names, spec.question, tools, *graded, *cost_of(*runs), reply))
        return as_csv(rows)


def cost_of(*runs: Run) -> Cost:
    """The time is the model's and the searches', without any loading or queueing."""
    calls = [call for run in runs for call in run.calls if call.sent and call.finish_reason]
    counted = all(call.input_tokens is not None for call in calls)
    searches = sum(event.seconds or 0 for run in runs for event in run.events)
    return Cost(
        len(calls),
        sum(call.input_tokens or 0 for call in calls) if counted else None,
        sum(call.output_tokens or 0 for call in calls) if counted else None,
        round(searches + sum(call.seconds for call in calls), 3),
    )
