"""The sample questions, the facts that each one needs, and where a run found them."""

import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache

from core.paths import ASSETS
from core.texts import Language
from core.trace import Event, Record


def mentions(text: str, spellings: Iterable[str]) -> bool:
    """Whether the text has one of the spellings. Case and spaces do not count."""

    def squeezed(writing: str) -> str:
        return "".join(unicodedata.normalize("NFKC", writing).casefold().split())

    return any(squeezed(spelling) in squeezed(text) for spelling in spellings)


class Fact(Record):
    label: dict[Language, str]
    tool: str
    page: int
    words: dict[Language, list[str]]

    def is_in(self, text: str, language: Language) -> bool:
        return mentions(text, self.words[language])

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
    bank = tomllib.loads((ASSETS / "questions" / "reports.toml").read_text(encoding="utf-8"))
    return {entry["id"]: Question.model_validate(entry) for entry in bank["question"]}
