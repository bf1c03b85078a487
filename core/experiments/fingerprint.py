"""What an experiment's run is known by, whether it is a recording or part of a live set."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

from core.course.recordings import RecordingKey
from core.experiments.design import Experiment
from core.models.settings import Settings
from core.runs.run import Run
from core.runs.spec import RunSpec, SearchSpec, ToolCallingSpec, ToolSpec

Candidates = Mapping[RecordingKey, Sequence[Run]]
MAX_DIGESTS = 1024

_digests: dict[int, tuple[ToolSpec, str]] = {}  # by a tool's id(), which lasts while it is in here


def fingerprint(spec: RunSpec) -> str:
    """Of the model and of all that decides its requests. What cannot change one is left out."""
    ignored: dict[str, Any] = {"timeout": True, "prompt": {"style"}, "tools": True}
    runs_tools = spec.strategy != "first_step"
    if not (runs_tools and any(tool.searches for tool in spec.tools)):
        is_shortlist = isinstance(spec, ToolCallingSpec) and spec.mode == "shortlist"
        ignored["search"] = set(SearchSpec.model_fields) - {"embeddings"} if is_shortlist else True
    parts = [spec.model_dump_json(exclude=ignored), *map(_digest, spec.tools)]
    if runs_tools:  # Otherwise what a report says cannot matter.
        parts += [tool.document.sha256 for tool in spec.tools if tool.document]
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()


def _digest(tool: ToolSpec) -> str:
    """A bench's thousands of runs share their tools, whose schemas may be long."""
    if not (known := _digests.get(id(tool))):
        if len(_digests) >= MAX_DIGESTS:
            _digests.clear()
        written = tool.model_dump_json(exclude={"document": {"sha256"}}).encode()
        known = _digests[id(tool)] = tool, hashlib.sha256(written).hexdigest()
    return known[1]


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
