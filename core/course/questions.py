"""The sample questions, the facts that each one needs, and where a run found them."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from typing import Any

from pydantic import Field

from core.base.paths import ASSETS
from core.base.texts import Language
from core.runs.events import Event, Record

# Not the digits of an id, such as P0003 or Q3.
NUMBER = re.compile(r"(?<![A-Za-z0-9])[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?")


def numbers_in(text: str) -> set[Decimal]:
    return {Decimal(number.replace(",", "")) for number in NUMBER.findall(text)}


def mentions(text: str, spellings: Iterable[str]) -> bool:
    """Whether the text has one of the spellings. Case and spaces do not count."""

    def squeezed(writing: str) -> str:
        return "".join(unicodedata.normalize("NFKC", writing).casefold().split())

    return any(squeezed(spelling) in squeezed(text) for spelling in spellings)


class Fact(Record):
    label: dict[Language, str]
    tool: str
    page: int = 1
    words: dict[Language, list[str]] = Field(default_factory=dict)
    number: int | None = None  # As a word, 3 would be found in 30.

    def is_in(self, text: str, language: Language) -> bool:
        return mentions(text, self.words.get(language, ())) or self.number in numbers_in(text)

    def is_found_by(self, event: Event, language: Language) -> bool:
        """Only the right tool's Observation finds a fact: both reports name Samsung."""
        right_source = event.kind == "observation" and event.tool == self.tool
        return right_source and self.is_in(event.text, language)


class Question(Record):
    id: str
    kind: str
    text: dict[Language, str]
    fact: tuple[Fact, ...] = ()


@cache
def questions() -> dict[str, Question]:
    entries = (entry for name in ("reports", "company") for entry in read_bank(name)["question"])
    return {entry["id"]: Question.model_validate(entry) for entry in entries}


@cache
def read_bank(name: str) -> dict[str, Any]:
    return tomllib.loads((ASSETS / "questions" / f"{name}.toml").read_text(encoding="utf-8"))
