"""What an experiment's run is known by, whether it is a recording or part of a live set."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

from core.course.recordings import RecordingKey
from core.experiments.design import Experiment
from core.models.settings import Settings
from core.runs.run import Run
from core.runs.spec import RunSpec

Candidates = Mapping[RecordingKey, Sequence[Run]]


def fingerprint(spec: RunSpec) -> str:
    """Of the model and of all that decides its requests. What cannot change one is left out."""
    ignored: dict[str, Any] = {"timeout": True, "prompt": {"style"}}
    if spec.strategy == "first_step":  # It runs no tool, so what a report says cannot matter.
        ignored |= {"search": True, "tools": {"__all__": {"document": {"sha256"}}}}
    elif not any(tool.searches for tool in spec.tools):
        ignored["search"] = set(type(spec.search).model_fields) - _read_by_a_shortlist(spec)
    return hashlib.sha256(spec.model_dump_json(exclude=ignored).encode()).hexdigest()


def _read_by_a_shortlist(spec: RunSpec) -> set[str]:
    return {"embeddings"} if vars(spec).get("mode") == "shortlist" else set()


def asked_for(
    experiment: Experiment, settings: Settings, found: Candidates
) -> dict[RecordingKey, Run]:
    """Of these runs, those that have the fingerprint which these settings give today."""
    current: dict[RecordingKey, Run] = {}
    # A run that follows another has its spec only in the second round, and is stale if that one is.
    waiting = [key for key in found if found[key]]
    for _ in range(2):
        specs = {key: experiment.spec(key, settings, current) for key in waiting}
        waiting = [key for key, spec in specs.items() if not spec]
        for key, spec in specs.items():
            wanted = spec and fingerprint(spec)
            if run := next((run for run in found[key] if fingerprint(run.spec) == wanted), None):
                current[key] = run
    return current
