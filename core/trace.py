"""The record of a run: what was asked for, what happened, and how it ended.

Live runs, recordings, exports and imports are all a `Run`. docs/run-format.md describes its JSON.
"""

import json
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self
from uuid import uuid4

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from core.messages import BadInputError, Message, message
from core.texts import Language

FORMAT = 1
MAX_RUN_MEGABYTES = 20

AskStrategy = Literal["react", "plain", "tool-calling"]
# Experiments also ask for the agent's first reply alone, for a reply with no tools at all, and for
# the critic's verdict on a given answer.
Strategy = Literal[AskStrategy, "first_step", "solve", "judge"]
# Who picks the first tool in tool calling.
Mode = Literal["model_decides", "tool_first", "shortlist"]
INPUT_LABEL = "\nAction Input"

PromptStyle = Literal["standard", "small"]
Provider = Literal["builtin", "openai", "endpoint"]
Author = Literal["model", "code", "tool", "learner"]
EventKind = Literal[
    "thought",
    "action",
    "observation",
    "answer",
    "unreadable",  # a reply that is neither an action nor an answer
    "invented",  # what the model wrote past its turn, such as an Observation of its own
    "correction",  # what code told the model in place of an Observation
    "verdict",  # the critic's reply
    "notice",  # what code tells the learner; the model never sees it
]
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
]
Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]
LogProbability = Annotated[float, Field(le=0, allow_inf_nan=False)]
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Document(Record):
    """A file, known by its content. Its path is never stored."""

    file: str
    sha256: Sha256

    @property
    def is_table(self) -> bool:
        return is_table(self.file)


def is_table(file: str) -> bool:
    return file.lower().endswith((".csv", ".tsv"))


class ToolSpec(Record):
    name: str
    description: str
    document: Document | None = None
    more_documents: tuple[Document, ...] = ()  # in the same collection
    names_sources: bool = True  # Each passage in its result has its file and page.

    @property
    def searches(self) -> bool:
        """Any other is a table, or one of core/tools/kit/ by its name."""
        return bool(self.document and not self.document.is_table)


class SearchSpec(Record):
    k: int  # the most passages that a search returns
    min_share: float = 0  # of the best passage's score, which the others must exceed
    chunk_tokens: int
    korean_chunk_tokens: int
    overlap_tokens: int = 0
    embeddings: str | None  # "builtin", a model at the endpoint, or None for BM25 alone


class ModelSpec(Record):
    provider: Provider | Literal["none"]
    name: str


NO_MODEL = ModelSpec(provider="none", name="")  # A learner writes the steps, or a log told them.


class ChatMessage(Record):
    role: Literal["system", "user", "assistant", "scratchpad"]
    text: str


class Prompt(Record):
    """A template. A `scratchpad` message stands for the steps so far, as chat turns."""

    style: PromptStyle
    messages: tuple[ChatMessage, ...]
    corrections: dict[str, str] = {}
    plan: dict[str, str] = {}  # the wording of core/plan.py, for small models
    cue: str = "Thought:"  # what follows an Observation, where the scratchpad is one text


class Probe(Record):
    """A second request after the first step, which asks for a tool's name with no Thought.

    A Thought may settle the choice long before `Action:`, so probabilities are read here.
    """

    message: ChatMessage  # added to the first step's prompt
    top_logprobs: int
    max_tokens: int


class Passage(Record):
    file: str
    page: int = Field(ge=1)
    start: int = 0  # characters into the page's text
    text: str = ""


class Event(Record):
    kind: EventKind
    author: Author
    text: str
    tool: str | None = None
    sources: tuple[Passage, ...] = ()
    step: int = Field(default=1, ge=1)  # a step is one reply of the model and what follows it
    seconds: Seconds | None = None  # how long a tool took
    message: Message | None = None  # a notice's text, translatable


def notice(message: Message) -> Event:
    return Event(kind="notice", author="code", text=message.text, message=message)


class Exchange(Record):
    """An earlier question of the same conversation, and what came of it."""

    question: str
    events: tuple[Event, ...]


class Critic(Record):
    messages: tuple[ChatMessage, ...]  # with the slots {context}, {input} and {answer}
    again: str  # what the agent is told after a failed answer, with the slot {feedback}
    unreadable: str  # the feedback, where the verdict has none
    tries: int = Field(default=3, ge=1, le=3)


class RunSpec(Record):
    """Everything that decides a run. It never holds a key or an address."""

    question: str
    language: Language
    strategy: Strategy
    tools: tuple[ToolSpec, ...]
    search: SearchSpec
    prompt: Prompt
    model: ModelSpec
    temperature: float = 0
    stop: tuple[str, ...] = ()
    grammar: bool = False  # The built-in server holds each reply to the ReAct form.
    max_tokens: int | None = None
    max_steps: int = 8  # tool calls
    timeout: float = 60  # seconds that the model may stay silent
    probe: Probe | None = None
    script: tuple[Event, ...] = ()  # lines that are played before the model takes over
    critic: Critic | None = None
    # For tool calling.
    mode: Mode = "model_decides"
    earlier: tuple[Exchange, ...] = ()
    first_step_only: bool = False
    # These are off only to show what goes wrong.
    scratchpad: bool = True
    repeat_guard: bool = True
    corrects: bool = True  # An unreadable reply gets a correction, and does not end the run.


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
    request: dict[str, Any] = {}
    slots: tuple[SlotSpan, ...] = ()
    reply: str = ""
    tool_calls: tuple[SentCall, ...] = ()  # those that came beside the reply, and not in it
    reasoning: str = ""
    finish_reason: str | None = None  # None if the call failed or was stopped
    input_tokens: int | None = None
    cached_tokens: int | None = None
    output_tokens: int | None = None
    tokens: tuple[Token, ...] = ()  # of a probe
    seconds: Seconds = 0


class Run(Record):
    format: int = FORMAT
    id: str = Field(default_factory=lambda: uuid4().hex)
    started: datetime = Field(default_factory=lambda: datetime.now(UTC))
    spec: RunSpec
    events: tuple[Event, ...] = ()
    calls: tuple[ModelCall, ...] = ()
    original: tuple[Event, ...] = ()  # of the run that this one was forked from
    ending: Ending | None = None  # None while it runs
    answer: str | None = None
    problem: Message | None = None
    seconds: Seconds = 0

    @model_validator(mode="after")
    def _only_answered_has_an_answer(self) -> Self:
        if (self.ending == "answered") != (self.answer is not None):
            raise ValueError("a run has an answer exactly when its ending is 'answered'")
        return self

    @property
    def reason(self) -> Message:
        """Why it ended."""
        return self.problem or message(f"ending.{self.ending}")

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
    return run if run.ending else run.model_copy(update={"ending": "interrupted"})
