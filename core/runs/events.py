"""One line of a run, such as a Thought or an Observation, and who wrote it."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from core.base.messages import Message
from core.base.texts import Language, text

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
Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)

    def changed(self, **fields: object) -> Self:
        """A copy with these fields replaced. Unlike pydantic's `model_copy`, it is validated."""
        return self.model_validate({**vars(self), **fields}, extra="forbid")


class Passage(Record):
    file: str
    page: int = Field(ge=1)
    start: int = 0  # characters into the page's text
    text: str = ""

    def place(self, language: Language) -> str:
        return text("trace.place", language, file=self.file, page=self.page)


class Event(Record):
    kind: EventKind
    author: Author
    text: str
    tool: str | None = None
    sources: tuple[Passage, ...] = ()
    step: int = Field(default=1, ge=1)  # a step is one reply of the model and what follows it
    seconds: Seconds | None = None  # how long a tool took
    message: Message | None = None  # a notice's text, translatable
    # Of a line that a fork took over: the model that wrote it, which may not be this run's.
    model: str | None = Field(default=None, exclude_if=lambda name: name is None)


def as_written(lines: Iterable[Event]) -> str:
    """The lines of one reply, with their labels."""

    def label(line: Event) -> str:
        action = f"Action: {line.tool}\nAction Input: "
        labels = {"thought": "Thought: ", "action": action, "answer": "Final Answer: "}
        return labels.get(line.kind, "")

    return "\n".join(label(line) + line.text for line in lines)


def notice(message: Message) -> Event:
    return Event(kind="notice", author="code", text=message.text, message=Message(**vars(message)))
