"""Which recordings a lesson may show: the current ones, and a user's own earlier sets."""

from itertools import product
from pathlib import Path
from typing import NamedTuple

from core.course.recordings import (
    EarlierRun,
    RecordingKey,
    candidates,
    made_by,
    sets_of_earlier_releases,
)
from core.experiments.design import Experiment, Runs
from core.experiments.fingerprint import Candidates, asked_for
from core.models.settings import Settings
from core.runs.run import Run
from core.runs.spec import ModelSpec, PromptStyle

# Where one model has a set in several styles, the one nearest to the chapter's loop is shown.
STYLES: tuple[PromptStyle, ...] = ("free", "small", "standard")
MAX_REMEMBERED = 512


class RecordedSet(NamedTuple):
    runs: Runs
    is_offered: bool  # Otherwise it is only there for a page that already shows its maker's runs.


_remembered: dict[object, dict[str, RecordedSet]] = {}


def fresh_runs(
    experiment: Experiment, settings: Settings, *folders: Path
) -> dict[RecordingKey, Run]:
    """The recordings that these settings would ask for in just the same way."""
    return asked_for(experiment, settings, candidates(experiment.run_keys(), *folders))


def recorded_sets(experiment: Experiment) -> dict[str, RecordedSet]:
    """By their maker's name, the fullest first. Each is of one model and one version."""
    found = candidates(experiment.run_keys())
    state = (experiment, *(run.id for runs in found.values() for run in runs))
    if state not in _remembered:  # Building a set's specs again would slow each click.
        if len(_remembered) >= MAX_REMEMBERED:
            _remembered.clear()
        _remembered[state] = _sets_among(experiment, found)
    return _remembered[state]


def _sets_among(experiment: Experiment, found: Candidates) -> dict[str, RecordedSet]:
    size, sets = len(experiment.run_keys()), []
    models = list(dict.fromkeys(run.spec.model for runs in found.values() for run in runs))
    for model in models:
        if runs := current_runs(experiment, model, found):
            sets.append(RecordedSet(runs, len(runs) == size))
    for release, stored in sets_of_earlier_releases(experiment.run_keys()):
        if (runs := as_earlier(experiment, stored, release)) and is_unedited(experiment):
            sets.append(RecordedSet(runs, not is_current(experiment, stored)))

    def place(each: RecordedSet) -> tuple[object, ...]:
        """Among sets of one size, the user's own models come first, as their folders do."""
        run = next(iter(each.runs.values()))
        is_earlier = isinstance(run, EarlierRun)
        return is_earlier and not each.is_offered, -len(each.runs), models.index(run.spec.model)

    by_maker: dict[str, RecordedSet] = {}
    for each in sorted(sets, key=place):
        by_maker.setdefault(made_by(next(iter(each.runs.values()))), each)
    return by_maker


def current_runs(experiment: Experiment, model: ModelSpec, found: Candidates) -> Runs:
    """One model's, under the prompt style and the embedder that have the most of them."""
    if model.provider == "none":
        return {}
    own = {key: [run for run in runs if run.spec.model == model] for key, runs in found.items()}
    specs = [run.spec for runs in own.values() for run in runs]
    used = {spec.prompt.style for spec in specs}
    styles = sorted(STYLES, key=lambda style: style not in used)
    embedders = sorted({spec.search.embeddings or "" for spec in specs}, reverse=True)
    name = f"{model.name}.gguf" if model.provider == "builtin" else model.name
    fullest: Runs = {}
    for style, embedder in product(styles, embedders):
        settings = Settings(model.provider, name, prompt=style, embeddings=embedder)
        fullest = max(fullest, asked_for(experiment, settings, own), key=len)
        if len(fullest) == sum(map(bool, own.values())):
            break
    return fullest


def is_current(experiment: Experiment, runs: Runs) -> bool:
    """Whether today's code would ask one model for every one of these runs."""
    found = {key: [run] for key, run in runs.items()}
    first = next(iter(runs.values()), None)
    return not first or len(current_runs(experiment, first.spec.model, found)) == len(runs)


def as_earlier(experiment: Experiment, runs: Runs, release: str) -> Runs:
    """Marked, and only for the questions that have all their runs and are still worded the same."""

    def is_there(key: RecordingKey) -> bool:
        if key not in runs:
            return False
        today = experiment.spec(key, Settings(), {})
        wording = today.question if today else experiment.wording(key.question)
        return runs[key].spec.question == wording

    keys = experiment.run_keys()
    lacking = {key.question for key in keys if not is_there(key)}
    return {key: EarlierRun.of(runs[key], release) for key in keys if key.question not in lacking}


def is_unedited(experiment: Experiment) -> bool:
    """A run that differs from a learner's own prompt or tools is no earlier version of it."""
    from core.experiments.catalogue import to_record  # Its experiments import this module.

    def beyond_the_grid(each: Experiment) -> object:
        return type(each), vars(each) | {"conditions": (), "questions": ()}

    return beyond_the_grid(experiment) in map(beyond_the_grid, to_record(experiment.language))
