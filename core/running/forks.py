"""RunSpecs that begin with given lines: a fork, a retry, and a learner's own path."""

from collections.abc import Sequence
from typing import Literal

from core.base.messages import BadInputError
from core.models.settings import Settings
from core.running.specs import clean_text, for_model, new_spec
from core.runs.events import Event, EventKind
from core.runs.run import Ending, Run
from core.runs.spec import NO_MODEL, RunSpec, SearchSpec, ToolSpec

EDITABLE: tuple[EventKind, ...] = ("thought", "action", "observation")
MAX_LINE_CHARACTERS = 20_000  # An Observation is one line of a script.
WayOn = Literal["retry", "more_time", "more_steps"]
WORTH_A_RETRY: tuple[Ending, ...] = (
    *("provider_error", "tool_error", "internal_error", "reply_limit"),
    *("interrupted", "stopped"),
)
MOST_STEPS, MOST_SECONDS = 32, 1200.0  # to which a retry raises a limit


def script_of(events: Sequence[Event]) -> tuple[Event, ...]:
    """The loop writes its corrections and notices anew."""
    return tuple(event for event in events if event.kind not in ("correction", "notice"))


def learners_line(kind: EventKind, text: str, step: int, tool: str | None = None) -> Event:
    text = clean_text(text, limit=MAX_LINE_CHARACTERS)
    return Event(kind=kind, author="learner", text=text, tool=tool, step=step)


def fork(run: Run, place: int, text: str, tool: str | None, settings: Settings) -> RunSpec:
    """The run up to its event at `place`, which the learner's line replaces."""
    if run.is_watched:
        raise BadInputError("watched_fork")
    edited = run.events[place]
    line = learners_line(edited.kind, text, edited.step, tool)
    return _going_on(run.spec, [*_signed(run)[:place], line], settings)


def retry(run: Run, settings: Settings) -> RunSpec:
    """The steps so far are not asked for, or paid for, again.

    The limit that ended the run is doubled. One that was raised before stays raised.
    """
    spec = _going_on(run.spec, _signed(run), settings)
    steps, timeout, way = run.spec.max_steps, min(run.spec.timeout, MOST_SECONDS), way_on(run)
    if way == "more_steps":
        steps = min(max(2 * steps, 1), MOST_STEPS)
    if way == "more_time":
        timeout = min(2 * timeout, MOST_SECONDS)
    return spec.changed(max_steps=steps, timeout=max(timeout, spec.timeout))


def way_on(run: Run) -> WayOn | None:
    """What may help a run that ended without an answer."""
    if run.spec.strategy == "judge" or run.is_watched:
        return None
    if run.ending == "step_limit":
        return "more_steps" if run.spec.max_steps < MOST_STEPS else None
    if run.problem and run.problem.key == "problem.silent" and run.spec.timeout < MOST_SECONDS:
        return "more_time"
    return "retry" if run.ending in WORTH_A_RETRY else None


def learners_spec(
    question: str, tools: Sequence[ToolSpec], script: Sequence[Event], *, embeddings: bool
) -> RunSpec:
    """The short prompt, and the short passages that the recorded model got."""
    spec = new_spec(question, Settings(), tools=tools, embeddings=embeddings)
    prompt = new_spec(question, Settings(prompt="standard")).prompt
    changes = {"prompt": prompt, "model": NO_MODEL, "grammar": False, "script": script_of(script)}
    return spec.changed(**changes)


def hand_over(run: Run, settings: Settings) -> RunSpec:
    """A model goes on from the learner's steps, with the prompt that suits it."""
    spec = new_spec(run.spec.question, settings, tools=run.spec.tools)
    return spec.changed(
        search=_same_search(run.spec.search, settings), script=script_of(run.events)
    )


def _signed(run: Run) -> list[Event]:
    """Another model may write the rest, so each of this one's lines takes its name along."""
    name = run.spec.model.name or None
    return [line.changed(model=name) if run.is_own_models(line) else line for line in run.events]


def _going_on(spec: RunSpec, events: Sequence[Event], settings: Settings) -> RunSpec:
    """All stays as it was, but for the model: it is the one that the learner has now."""
    if spec.strategy == "judge":
        raise BadInputError("no_fork")
    # The tries that a critic sent back are left out.
    verdicts = (at + 1 for at, event in enumerate(events) if event.kind == "verdict")
    script = script_of(events[max(verdicts, default=0) :])
    names = [tool.name for tool in spec.tools]
    for action in (line for line in script if line.kind == "action"):
        if action.tool not in names:
            raise BadInputError("unknown_tool", name=action.tool, names=", ".join(names))
    if spec.strategy == "first_step":  # Its short prompt says nothing of how to go on or to end.
        whole = new_spec(spec.question, settings, tools=spec.tools)
        searched = [line for line in script if line.kind != "action" or line.text]
        return whole.changed(script=searched, temperature=spec.temperature)
    changes = {
        "script": () if spec.strategy == "solve" else script,  # It has but one step.
        "first_step_only": False,
        "search": _same_search(spec.search, settings),
    }
    return for_model(spec.changed(**changes), settings)


def _same_search(search: SearchSpec, settings: Settings) -> SearchSpec:
    """The run's embedder may be one that this machine or server does not have."""
    embeddings = (search.embeddings and settings.embeddings) or None
    return search.changed(embeddings=embeddings)
