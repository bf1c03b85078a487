"""Which recordings still count: those for which today's code would send the same requests."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path

from core.course.recordings import RecordingKey, candidates
from core.experiments.design import Experiment, Runs
from core.models.settings import Settings
from core.runs.run import Run
from core.runs.spec import ModelSpec, PromptStyle, RunSpec

Candidates = Mapping[RecordingKey, Sequence[Run]]

# Where one model has a set in several styles, the one nearest to the chapter's loop is shown.
STYLES: tuple[PromptStyle, ...] = ("free", "small", "standard")
MAX_REMEMBERED = 512

_remembered: dict[object, dict[str, Runs]] = {}


def same_requests(one: RunSpec, other: RunSpec) -> bool:
    return _deciding_parts(one) == _deciding_parts(other)


def _deciding_parts(spec: RunSpec) -> dict[str, object]:
    parts = vars(spec) | {"timeout": None, "prompt": vars(spec.prompt) | {"style": None}}
    if spec.strategy == "first_step" or not any(tool.searches for tool in spec.tools):
        parts["search"] = spec.search.embeddings if spec.mode == "shortlist" else None
    if spec.strategy == "first_step":  # It runs no tool, so what a report says cannot matter.
        parts["tools"] = [
            (t.name, t.description, t.document and t.document.file) for t in spec.tools
        ]
    return parts


def fresh_runs(
    experiment: Experiment, settings: Settings, *folders: Path
) -> dict[RecordingKey, Run]:
    """The recordings that these settings would ask for in just the same way."""
    return _matches(experiment, settings, candidates(experiment.run_keys(), *folders))


def runs_by_model(experiment: Experiment) -> dict[str, Runs]:
    """Each model's current runs, all from one set-up. The model with the most comes first."""
    found = candidates(experiment.run_keys())
    state = (experiment, *(run.id for runs in found.values() for run in runs))
    if known := _remembered.get(state):  # Building a set's specs again would slow each click.
        return known
    models = dict.fromkeys(run.spec.model for runs in found.values() for run in runs)
    sets = [(model.name, _fullest(experiment, model, found)) for model in models]
    known = {name: runs for name, runs in sorted(sets, key=lambda each: -len(each[1])) if runs}
    if len(_remembered) >= MAX_REMEMBERED:
        _remembered.clear()
    _remembered[state] = known
    return known


def _fullest(experiment: Experiment, model: ModelSpec, found: Candidates) -> Runs:
    fullest: Runs = {}
    specs = [run.spec for runs in found.values() for run in runs if run.spec.model == model]
    for settings in _possible_settings(model, specs):
        fullest = max(fullest, _matches(experiment, settings, found), key=len)
        if len(fullest) == len(found):
            break
    return fullest


def _possible_settings(model: ModelSpec, specs: Sequence[RunSpec]) -> Iterator[Settings]:
    """What these runs may have been made with, the likeliest first."""
    if model.provider == "none":
        return
    name = f"{model.name}.gguf" if model.provider == "builtin" else model.name
    used = {spec.prompt.style for spec in specs}
    styles = sorted(STYLES, key=lambda style: style not in used)
    embedders = sorted({spec.search.embeddings or "" for spec in specs}, reverse=True)
    for style, embedder in product(styles, embedders):
        yield Settings(model.provider, name, prompt=style, embeddings=embedder)


def _matches(
    experiment: Experiment, settings: Settings, found: Candidates
) -> dict[RecordingKey, Run]:
    fresh: dict[RecordingKey, Run] = {}
    # A run that follows another has its spec only in the second round, and is stale if that one is.
    waiting = [key for key in found if found[key]]
    for _ in range(2):
        specs = {key: experiment.spec(key, settings, fresh) for key in waiting}
        waiting = [key for key, spec in specs.items() if not spec]
        for key, spec in specs.items():
            same = (run for run in found[key] if spec and same_requests(run.spec, spec))
            if run := next(same, None):
                fresh[key] = run
    return fresh
