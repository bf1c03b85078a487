"""Everything that decides a run, before it begins."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, FiniteFloat

from core.base.texts import Language
from core.runs.events import Event, Record

AskStrategy = Literal["react", "plain", "tool-calling"]
# Experiments also ask for the agent's first reply alone, for a reply with no tools at all, and for
# the critic's verdict on a given answer.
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
    rerank: bool = Field(default=False, exclude_if=lambda on: not on)  # see reranker.py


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
    corrections: dict[str, str] = Field(default_factory=dict)
    plan: dict[str, str] = Field(default_factory=dict)  # the wording of small_model_help.py
    cue: str = "Thought:"  # what follows an Observation, where the scratchpad is one text


class Probe(Record):
    """A second request after the first step, which asks for a tool's name with no Thought.

    A Thought may settle the choice long before `Action:`, so probabilities are read here.
    """

    message: ChatMessage  # added to the first step's prompt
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


LOOPS: tuple[Strategy, ...] = ("react", "tool-calling")
# The switches that only some strategies read.
READ_BY: dict[str, tuple[Strategy, ...]] = {
    "grammar": (*LOOPS, "first_step"),
    "probe": ("first_step",),
    "script": (*LOOPS, "plain", "judge"),
    "code": ("react",),
    "mode": ("tool-calling",),
    "earlier": ("tool-calling",),
    "first_step_only": LOOPS,
    "scratchpad": LOOPS,
    "repeat_guard": LOOPS,
    "corrects": LOOPS,
}


class RunSpec(Record):
    """Everything that decides a run. It never holds a key or an address."""

    question: str
    language: Language
    strategy: Strategy
    tools: tuple[ToolSpec, ...]
    search: SearchSpec
    prompt: Prompt
    model: ModelSpec
    temperature: FiniteFloat = 0
    stop: tuple[str, ...] = ()
    grammar: bool = False  # The built-in server holds each reply to the ReAct form.
    extra_help: bool = Field(default=False, exclude_if=lambda on: not on)  # see own_documents.py
    max_tokens: int | None = None
    max_steps: int = 8  # tool calls
    timeout: FiniteFloat = 60  # seconds that the model may stay silent
    probe: Probe | None = None
    script: tuple[Event, ...] = ()  # lines that are played before the model takes over
    critic: Critic | None = None
    # A learner's own Python, part by part, which takes the place of our prompt and loop.
    code: tuple[str, ...] = Field(default=(), exclude_if=lambda parts: not parts)
    # For tool calling.
    mode: Mode = "model_decides"
    earlier: tuple[Exchange, ...] = ()
    first_step_only: bool = False
    # These are off only to show what goes wrong.
    scratchpad: bool = True
    repeat_guard: bool = True
    corrects: bool = True  # An unreadable reply gets a correction, and does not end the run.

    def changed(self, **fields: object) -> Self:
        """Refuses a switch that would do nothing. A stored spec that has one still opens."""
        spec = super().changed(**fields)
        if ignored := spec._ignored_switches() - self._ignored_switches():
            raise ValueError(f"the strategy {spec.strategy!r} ignores {', '.join(sorted(ignored))}")
        return spec

    def _ignored_switches(self) -> set[str]:
        unread = (name for name, readers in READ_BY.items() if self.strategy not in readers)
        return {
            name for name in unread if getattr(self, name) != RunSpec.model_fields[name].default
        }
