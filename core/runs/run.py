"""The record of a run: what was asked for, what happened, and how it ended.

Live runs, recordings, exports and imports are all a `Run`. docs/run-format.md describes its JSON.
"""

import json
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self
from uuid import uuid4

from pydantic import Field, SerializeAsAny, ValidationError, model_validator

from core.base.messages import BadInputError, Message, message
from core.base.texts import Language, catalogue
from core.runs.events import Event, Record, Seconds
from core.runs.spec import RunSpec

FORMAT = 1
MAX_RUN_MEGABYTES = 20
Ending = Literal[
    "answered",
    "step_limit",
    "format_limit",
    "repeated",
    "stopped",
    "provider_error",
    "context_full",
    "budget",
    "insufficient_evidence",
    "awaiting_learner",
    "interrupted",
    "internal_error",
    "first_step",
    "reply_limit",
    "tool_error",
    "code_error",
]
LogProbability = Annotated[float, Field(le=0, allow_inf_nan=False)]


class SlotSpan(Record):
    """Where a prompt slot's value stands in a request's messages."""

    slot: str
    message: int
    start: int
    end: int


class Token(Record):
    """A token that the model wrote, and what it could have written there, before temperature."""

    text: str
    top: tuple[tuple[str, LogProbability], ...] = Field(min_length=1)  # likeliest first
    rest: tuple[tuple[LogProbability, int], ...] = ()  # all others, as a histogram, if known


class SentCall(Record):
    """A tool call, just as the model sent it."""

    id: str = ""
    name: str = ""
    arguments: str = ""  # It is meant to be JSON.


class ModelCall(Record):
    """One request to a model. A retry is a call of its own, in the same step."""

    step: int
    sent: bool = True  # False for a scripted step: `request` has only what a model would see.
    request: dict[str, Any] = Field(default_factory=dict)
    slots: tuple[SlotSpan, ...] = ()
    reply: str = ""
    tool_calls: tuple[SentCall, ...] = ()  # those that came beside the reply, and not in it
    reasoning: str = ""
    finish_reason: str | None = None  # None if the call failed or was stopped
    input_tokens: int | None = None
    cached_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = Field(default=None, exclude_if=lambda count: count is None)
    tokens: tuple[Token, ...] = ()  # of a probe
    seconds: Seconds = 0

    @property
    def shared_its_server(self) -> bool:
        """A built-in server with several slots: the seconds include other runs' work."""
        return "id_slot" in self.request


class Run(Record):
    format: int = FORMAT
    id: str = Field(default_factory=lambda: uuid4().hex)
    started: datetime = Field(default_factory=lambda: datetime.now(UTC))
    spec: SerializeAsAny[RunSpec]
    events: tuple[Event, ...] = ()
    calls: tuple[ModelCall, ...] = ()
    original: tuple[Event, ...] = ()  # of the run that this one was forked from
    ending: Ending | None = None  # None while it runs
    answer: str | None = None
    problem: Message | None = None
    seconds: Seconds = 0
    engine: str | None = Field(default=None, exclude_if=lambda name: name is None)  # if built in
    release: str | None = Field(default=None, exclude_if=lambda name: name is None)  # if recorded

    @model_validator(mode="after")
    def _only_answered_has_an_answer(self) -> Self:
        if (self.ending == "answered") != (self.answer is not None):
            raise ValueError("a run has an answer exactly when its ending is 'answered'")
        return self

    @property
    def reason(self) -> Message:
        """Why it ended."""
        return self.problem or message(f"ending.{self.ending}")

    @property
    def is_watched(self) -> bool:
        """Its agent and tools are another program's, so the lab cannot go on with it."""
        return self.spec.model.provider == "watched"

    def is_own_models(self, line: Event) -> bool:
        """Whether this run's model wrote the line, and not that of a run that it goes on from."""
        if line.author != "model" or line.model:
            return False
        # In a fork of release 0.1, such a line is known only by standing in the script.
        unsigned = (each for each in self.spec.script if not each.model and each.step >= line.step)
        return all((each.kind, each.text) != (line.kind, line.text) for each in unsigned)

    def to_json(self) -> str:
        return self.model_dump_json(indent=1)


def read_run(data: bytes) -> Run:
    """Open a saved run. One that was saved before it ended counts as interrupted."""
    if len(data) > MAX_RUN_MEGABYTES * 1_000_000:
        raise BadInputError("run_too_large", limit=MAX_RUN_MEGABYTES)
    try:
        fields = json.loads(data)
    except (ValueError, RecursionError):
        raise BadInputError("run_not_json") from None
    version = fields.get("format") if isinstance(fields, dict) else None
    if type(version) is not int or version < 1:
        raise BadInputError("run_damaged", field="format")
    if version > FORMAT:
        raise BadInputError("run_newer", found=version, known=FORMAT)
    try:
        run = Run.model_validate_json(json.dumps(fields))
    except ValidationError as error:
        place = ".".join(str(part) for part in error.errors()[0]["loc"])
        raise BadInputError("run_damaged", field=place or "answer") from None
    return run if run.ending else run.changed(ending="interrupted")


def known_fault(run: Run, language: Language) -> str:
    """A shipped recording's false claim, which no grader sees. It is empty for any other run."""
    return catalogue(language).get(f"answer_fault.{run.id}", "")
