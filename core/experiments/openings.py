"""Picks the example that a lesson opens on. The example is never the evidence; its set is."""

from dataclasses import replace
from typing import NamedTuple

from core.experiments.results import Results


class Opening(NamedTuple):
    results: Results  # of the whole set, whose first and last conditions are compared

    @property
    def showing(self) -> list[str]:
        return self.results.showing

    @property
    def question(self) -> str:
        """The first on which the idea shows. If it shows on none, the first that has both runs."""
        experiment, cells = self.results.experiment, self.results.cells
        whole = (
            question
            for question in experiment.questions
            if all((condition, question) in cells for condition in experiment.conditions)
        )
        return next(iter(self.showing), None) or next(whole, experiment.questions[0])

    @property
    def example(self) -> Results:
        pair = replace(self.results.experiment, questions=(self.question,))
        runs = self.results.runs
        return Results(pair, {key: runs[key] for key in pair.run_keys() if key in runs})

    @property
    def better_and_worse(self) -> tuple[str, str]:
        """The conditions, as the chapter would rank them."""
        first, *_, second = self.results.experiment.conditions
        return (first, second) if self.results.experiment.does_harm else (second, first)
