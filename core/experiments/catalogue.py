"""The experiments by name, and which of their runs ship as recordings."""

from collections.abc import Callable
from contextlib import suppress

from core.base.messages import BadInputError
from core.base.texts import Language
from core.course.current import course
from core.experiments.bench.design import example
from core.experiments.claims import (
    be_the_agent,
    break_it,
    checks,
    company,
    cot,
    descriptions,
    plain_vs_agent,
    scorecard,
    temperature,
    tool_count,
    what_if,
)
from core.experiments.design import Experiment

EXPERIMENTS: dict[str, Callable[[Language], Experiment]] = {
    "cot": cot.whole_set,
    "descriptions": descriptions.whole_set,
    "builder": descriptions.builder,
    "news": descriptions.news,
    "overlap": descriptions.overlap,
    "temperature": temperature.whole_set,
    "plain-vs-agent": plain_vs_agent.whole_set,
    "tool-count": tool_count.whole_set,
    "scorecard": scorecard.whole_set,
    "checks": checks.whole_set,
}
ON_ANY_COURSE = ("descriptions", "builder", "overlap", "temperature", "plain-vs-agent")


def to_record(language: Language) -> list[Experiment]:
    """What the lessons open with, then the question sets."""
    if not course().is_shipped:
        return _of_the_course(language)
    openings = [
        cot.every_opening(language),
        descriptions.opening(language),
        temperature.samples(language),
        plain_vs_agent.opening(language),
        be_the_agent.model_paths(language),
        what_if.forks(language),
        *(break_it.pair(language, name) for name in (*break_it.SWITCHES, break_it.MYSTERY)),
        *company.every_opening(language),
        example(language),
    ]
    return [*openings, *(build(language) for build in EXPERIMENTS.values())]


def _of_the_course(language: Language) -> list[Experiment]:
    """An instructor's course, less the lessons that it has no material for."""
    openings = (be_the_agent.model_paths, descriptions.opening, temperature.samples)
    experiments = []
    for build in (*openings, *(EXPERIMENTS[name] for name in ON_ANY_COURSE)):
        with suppress(BadInputError):
            experiments.append(build(language))
    return experiments
