"""Everything that decides a run, before it begins. It never holds a key or an address."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, FiniteFloat, SerializationInfo, model_serializer, model_validator

from core.base.texts import Language
from core.runs.events import Event, Record

AskStrategy = Literal["react", "plain", "tool-calling"]
Strategy = Literal[AskStrategy, "first_step", "solve", "judge"]
# Who picks the first tool in tool calling.
Mode = Literal["model_decides", "tool_first", "shortlist"]
INPUT_LABEL = "\nAction Input"

PromptStyle = Literal["standard", "small", "free"]
Provider = Literal["builtin", "openai", "endpoint"]
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Document(Record):
    """A file, known by its content. Its path is never stored."""

    file: str
    sha256: Sha256

    @property
    def is_table(self) -> bool:
        return is_table(self.file)


def is_pdf(name: str) -> bool:
    return name.lower().endswith(".pdf")


def is_table(file: str) -> bool:
    return file.lower().endswith((".csv", ".tsv", ".xlsx"))


class ToolSpec(Record):
    name: str
    description: str
    document: Document | None = None
    more_documents: tuple[Document, ...] = ()  # in the same collection
    names_sources: bool = True  # Each passage in its result has its file and page.
    # The JSON Schema of a user's own tool, which is shown to the model and never run.
    parameters: dict[str, Any] | None = Field(default=None, exclude_if=lambda given: given is None)

    @property
    def searches(self) -> bool:
        """Any other is a table, or one of core/tools/kit/ by its name."""
        return bool(self.document and not self.document.is_table)


class SearchSpec(Record):
    k: int  # the most passages that a search returns
    min_share: FiniteFloat = 0  # of the best passage's score, which the others must exceed
    chunk_tokens: int
    korean_chunk_tokens: int
    overlap_tokens: int = 0
    embeddings: str | None  # "builtin", a model at the endpoint, or None for BM25 alone
    rerank: bool = Field(default=False, exclude_if=lambda on: not on)  # see core/small_model/


class ModelSpec(Record):
    provider: Provider | Literal["none", "watched"]  # watched: of an agent in another program
    name: str


NO_MODEL = ModelSpec(provider="none", name="")  # A learner writes the steps, or a log told them.


class ChatMessage(Record):
    role: Literal["system", "user", "assistant", "scratchpad"]
    text: str


class Prompt(Record):
    """A template. A `scratchpad` message stands for the steps so far, as chat turns."""

    style: PromptStyle
    messages: tuple[ChatMessage, ...]
    corrections: dict[str, str] = Field(default_factory=dict)
    plan: dict[str, str] = Field(default_factory=dict)  # the wording for core/small_model/
    cue: str = "Thought:"  # what follows an Observation, where the scratchpad is one text


class Probe(Record):
    """Asks for the log-probabilities of each token of a first step."""

    message: ChatMessage | None = None  # added to the prompt: the beginning of the reply, say
    top_logprobs: int
    max_tokens: int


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
    """What every strategy needs. A spec is always one of the classes below, by its `strategy`."""

    question: str
    language: Language
    strategy: Strategy
    tools: tuple[ToolSpec, ...]
    search: SearchSpec
    prompt: Prompt
    model: ModelSpec
    temperature: FiniteFloat = 0
    stop: tuple[str, ...] = ()
    extra_help: bool = Field(default=False, exclude_if=lambda on: not on)  # see core/small_model/
    max_tokens: int | None = None
    max_steps: int = 8  # tool calls
    timeout: FiniteFloat = 60  # seconds that the model may stay silent
    script: tuple[Event, ...] = ()  # lines that are played before the model takes over
    critic: Critic | None = None

    plays_script: ClassVar[bool] = True

    def __new__(cls, **fields: object) -> Self:
        return super().__new__(_class_for(fields) if cls is RunSpec else cls)  # type: ignore[return-value]

    def __getattr__(self, name: str) -> object:
        """Another strategy's switch reads as its default, as it does in the JSON."""
        return SWITCHES[name] if name in SWITCHES else self.__getattribute__(name)

    def changed(self, **fields: object) -> Self:
        """A validated copy, which may have another strategy. Refuses a switch that it lacks."""
        values = {**vars(self), **fields}
        kind = _class_for(values)
        foreign = (name for name in SWITCHES if name in values and name not in kind.model_fields)
        ignored = [name for name in foreign if values.pop(name) != SWITCHES[name]]
        if values["script"] and not kind.plays_script and fields.keys() & {"script", "strategy"}:
            ignored.append("script")
        if ignored:
            raise ValueError(f"the strategy {values['strategy']!r} ignores {', '.join(ignored)}")
        return kind.model_validate(values, extra="forbid")  # type: ignore[return-value]

    @model_validator(mode="wrap")
    @classmethod
    def _read(cls, given: object, validate: Callable[[object], "RunSpec"]) -> "RunSpec":
        if cls is RunSpec and isinstance(given, dict) and _class_for(given) is not RunSpec:
            return _class_for(given).model_validate(given)
        return validate(given)

    @model_serializer(mode="wrap")
    def _write(self, own_fields: Callable[..., Any], asked: SerializationInfo) -> dict[str, Any]:
        """The JSON has the same keys, in the same order, for every strategy."""
        saved: dict[str, Any] = ({} if asked.exclude_unset else SWITCHES) | own_fields(self)
        if not saved.get("code"):
            saved.pop("code", None)
        return {name: saved[name] for name in JSON_ORDER if name in saved} | saved


class PlainSpec(RunSpec):
    """Plain RAG: code searches, and the model answers."""


class SolveSpec(RunSpec):
    """One reply, with no tools at all."""

    plays_script = False


class JudgeSpec(RunSpec):
    """The critic alone, on the Observation and the answer in the script."""


class FirstStepSpec(RunSpec):
    """The ReAct agent's first reply alone."""

    grammar: bool = False
    probe: Probe | None = None

    plays_script = False


class LoopSpec(RunSpec):
    """What the two agents share."""

    grammar: bool = False  # The built-in server holds each reply to the agent's form.
    # These are off only to show what goes wrong.
    scratchpad: bool = True
    repeat_guard: bool = True
    corrects: bool = True  # An unreadable reply gets a correction, and does not end the run.


class ReactSpec(LoopSpec):
    # A learner's own Python, part by part, which takes the place of our prompt and loop.
    code: tuple[str, ...] = ()


class ToolCallingSpec(LoopSpec):
    mode: Mode = "model_decides"
    earlier: tuple[Exchange, ...] = ()
    first_step_only: bool = False


SPECS: dict[str, type[RunSpec]] = {
    "react": ReactSpec,
    "tool-calling": ToolCallingSpec,
    "plain": PlainSpec,
    "first_step": FirstStepSpec,
    "solve": SolveSpec,
    "judge": JudgeSpec,
}
# The fields that only some strategies have, with their defaults.
SWITCHES: dict[str, Any] = {
    name: field.default
    for kind in SPECS.values()
    for name, field in kind.model_fields.items()
    if name not in RunSpec.model_fields
}
# Stored runs are found by a hash of their spec's JSON, so this order must not change.
JSON_ORDER = (
    *("question", "language", "strategy", "tools", "search", "prompt", "model", "temperature"),
    *("stop", "grammar", "extra_help", "max_tokens", "max_steps", "timeout", "probe", "script"),
    *("critic", "code", "mode", "earlier", "first_step_only", "scratchpad", "repeat_guard"),
    "corrects",
)


def earlier_exchanges(spec: RunSpec) -> tuple[Exchange, ...]:
    """Only tool calling remembers a conversation."""
    return spec.earlier if isinstance(spec, ToolCallingSpec) else ()


def _class_for(fields: dict[str, object]) -> type[RunSpec]:
    """For an unknown strategy it is RunSpec itself, which refuses it."""
    return SPECS.get(str(fields.get("strategy")), RunSpec)
