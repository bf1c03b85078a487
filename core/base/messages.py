"""Progress and problems as data, so that each reader gets them in their own language."""

import errno
from collections.abc import Callable
from typing import Self

from pydantic import BaseModel, ConfigDict

from core.base.texts import Language, text


class Message(BaseModel):
    """An entry of messages.toml with its values. `text` is the English wording, for scripts."""

    model_config = ConfigDict(frozen=True)

    key: str
    values: dict[str, str] = {}
    text: str

    def say(self, language: Language) -> str:
        try:
            return _worded(self.key, language, self.values)
        except KeyError:  # A saved run may hold a message that this release does not have.
            return self.text


def message(key: str, /, **values: object) -> Message:
    strings = {name: str(value) for name, value in values.items()}
    return Message(key=key, values=strings, text=_worded(key, "en", strings))


def _worded(key: str, language: Language, values: dict[str, str]) -> str:
    """A server's own words follow, if it had any."""
    sentence = text(key, language, **values)
    if values.get("said"):
        return f"{sentence} {text('problem.said', language, said=values['said'])}"
    return sentence


class Notice(Message):
    """Progress that is still true when the work is done, so it stays on show."""

    @classmethod
    def of(cls, key: str, /, **values: object) -> Self:
        return cls(**vars(message(key, **values)))


# Told what slow work is under way and, when it is known, what share of it is done.
Progress = Callable[[Message, float | None], None]


def quietly(doing: Message, share: float | None) -> None:
    """The Progress of a caller that shows none."""


class LabError(Exception):
    """A failure with a plain message that names the cause and the next step."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.message = message(f"problem.{key}", **values)
        super().__init__(self.message.text)

    @classmethod
    def of(cls, problem: Message) -> Self:
        return cls(problem.key.partition(".")[2], **problem.values)

    def __reduce__(self) -> tuple[object, ...]:
        """So that it can come back from a child process."""
        return self.of, (self.message,)


class BadInputError(LabError):
    """What the user gave cannot be used. Commands exit with status 2."""


class CapError(LabError):
    """A request was not sent, because it would pass a cap on tokens."""


class CodeError(LabError):
    """The learner's code failed, or failed a check."""


def storage_error(error: OSError) -> LabError:
    if error.errno == errno.ENOSPC:
        return LabError("disk_full")
    return LabError("storage", cause=error.strerror or type(error).__name__)
