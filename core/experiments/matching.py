"""Which recordings a lesson may show: the current ones, and a user's own earlier sets."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

from core.course.recordings import (
    EarlierRun,
    RecordingKey,
    candidates,
    own_folders,
    recorded_questions,
    recording_folders,
    sets_of_earlier_releases,
)
from core.experiments.catalogue import to_record
from core.experiments.design import Experiment, Runs
from core.experiments.fingerprint import Candidates, asked_for
from core.experiments.results import Results
from core.models.settings import Settings
from core.runs.run import Run
from core.runs.spec import ModelSpec, PromptStyle

# Where one model has a set in several styles, the one nearest to the chapter's loop is shown.
STYLES: tuple[PromptStyle, ...] = ("free", "small", "standard")
MAX_REMEMBERED = 512


class RecordedSet(NamedTuple):
    results: Results  # An earlier release's may have other questions than today's.
    is_offered: bool  # Otherwise it is only there for a page that already shows its maker's runs.


# Building a set's specs again, or grading it again, would take most of a click's time.
_remembered: dict[object, dict[str, RecordedSet]] = {}


def recorded(experiment: Experiment, model: str | None = None) -> Results:
    """One model's recordings. By default, the first model's that has the most of them."""
    sets = recorded_sets(experiment)
    chosen = sets.get(model or next(iter(sets), ""))
    return chosen.results if chosen else Results(experiment, {})


def recorded_models(experiment: Experiment) -> list[str]:
    """Those that have the whole set, or made it under an earlier release. The default is first."""
    return [model for model, each in recorded_sets(experiment).items() if each.is_offered]


def fresh_runs(
    experiment: Experiment, settings: Settings, *folders: Path
) -> dict[RecordingKey, Run]:
    """The recordings that these settings would ask for in just the same way."""
    found = candidates(experiment.run_keys(), *folders or recording_folders(experiment.course))
    return asked_for(experiment, settings, found)


def recorded_sets(experiment: Experiment) -> dict[str, RecordedSet]:
    """By their maker's name, the fullest first. Each is of one model and one version."""
    wider, folders = experiment, recording_folders(experiment.course)
    own = [folder for folder in own_folders(experiment.course) if folder.is_dir()]
    state: tuple[object, ...] = (experiment, folders)
    if own:  # Only a user's own recordings can change while the app runs.
        cells = (experiment.cell(experiment.conditions[0], q) for q in experiment.questions[:1])
        wider = widened(
            experiment, (name for cell in cells for name in recorded_questions(cell[0], *own))
        )
        found = candidates(wider.run_keys(), *own)
        state += tuple(run.id for runs in found.values() for run in runs)
    if state not in _remembered:
        if len(_remembered) >= MAX_REMEMBERED:
            _remembered.clear()
        _remembered[state] = _sets_among(experiment, wider, candidates(wider.run_keys(), *folders))
    return _remembered[state]


def _sets_among(
    experiment: Experiment, wider: Experiment, found: Candidates
) -> dict[str, RecordedSet]:
    todays, sets = {key: found[key] for key in experiment.run_keys()}, []
    models = list(dict.fromkeys(run.spec.model for runs in found.values() for run in runs))
    for model in models:
        if runs := current_runs(experiment, model, todays):
            sets.append(RecordedSet(Results(experiment, runs), len(runs) == len(todays)))
    for release, stored in sets_of_earlier_releases(wider.run_keys(), *own_folders(wider.course)):
        earlier = as_earlier(experiment, stored, release)
        if earlier.results.runs and is_unedited(experiment):
            sets.append(earlier)

    def place(each: RecordedSet) -> tuple[object, ...]:
        """Among sets of one size, the user's own models come first, as their folders do."""
        run = next(iter(each.results.runs.values()))
        is_earlier = isinstance(run, EarlierRun)
        size = len(each.results.runs) if each.results.experiment == experiment else len(todays)
        return is_earlier and not each.is_offered, -size, models.index(run.spec.model), is_earlier

    by_maker: dict[str, RecordedSet] = {}
    for each in sorted(sets, key=place):
        by_maker.setdefault(each.results.models, each)
    return by_maker


def current_runs(experiment: Experiment, model: ModelSpec, found: Candidates) -> Runs:
    """One model's, under the prompt style and the embedder that have the most of them."""
    if model.provider in ("none", "watched"):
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


def as_earlier(experiment: Experiment, stored: Runs, release: str) -> RecordedSet:
    """Marked, and on its own questions. It is offered unless today's set has just these runs."""
    wider = widened(experiment, (key.question for key in stored))
    asked = tuple(name for name in wider.questions if _is_whole(wider, name, stored))
    then = replace(wider, questions=asked)
    runs = {key: stored[key] for key in then.run_keys()} if asked else {}
    marked = {key: EarlierRun.of(run, release) for key, run in runs.items()}
    if set(asked) <= set(experiment.questions):
        return RecordedSet(Results(experiment, marked), not is_current(experiment, runs))
    return RecordedSet(Results(then, marked, experiment), is_offered=True)


def _is_whole(experiment: Experiment, question: str, stored: Runs) -> bool:
    """The question has all its runs, and is still worded as they asked it."""

    def wording(key: RecordingKey) -> str:
        today = experiment.spec(key, Settings(), {})
        return today.question if today else experiment.wording(key.question)

    keys = replace(experiment, questions=(question,)).run_keys()
    return all(key in stored and stored[key].spec.question == wording(key) for key in keys)


def widened(experiment: Experiment, questions: Iterable[str]) -> Experiment:
    """A lesson's whole set, with those of these questions added that its course still has."""
    todays = experiment.questions
    others = [name for name in dict.fromkeys(questions) if name not in todays]
    if len(todays) < 2 or not (others := [name for name in others if _could_ask(experiment, name)]):
        return experiment
    is_whole_set = any(set(each.questions) == set(todays) for each in _as_declared(experiment))
    return replace(experiment, questions=(*todays, *others)) if is_whole_set else experiment


def _could_ask(experiment: Experiment, question: str) -> bool:
    try:
        experiment.wording(question)
    except LookupError:
        return False
    return True


def is_unedited(experiment: Experiment) -> bool:
    """A run that differs from a learner's own prompt or tools is no earlier version of it."""
    return bool(_as_declared(experiment))


def _as_declared(experiment: Experiment) -> list[Experiment]:
    """The lessons' experiments that differ from this one in nothing but the grid."""

    def beyond_the_grid(each: Experiment) -> object:
        return type(each), vars(each) | {"conditions": (), "questions": ()}

    rest = beyond_the_grid(experiment)
    return [
        each
        for each in to_record(experiment.language, experiment.course)
        if beyond_the_grid(each) == rest
    ]
