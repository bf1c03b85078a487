"""The questions, the facts that each one needs, and where a run found them."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

from pydantic import Field

from core.base.paths import ASSETS
from core.base.texts import LANGUAGES, Language
from core.course.course_file import QuestionEntry, file_name
from core.course.folder import Course
from core.runs.events import Event, Record

# Not the digits of an id, such as P0003 or Q3.
NUMBER = re.compile(r"(?<![A-Za-z0-9])[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?")
HANGUL = re.compile("[가-힣]")

# The second search needs the first one's result. Only "two_steps" asks for both results.
CHAINED = ("two_hop", "two_steps")

# 3 is not in 30, 1.3, P0003 or 2026-03-16, but it is in 3.0.
NO_NUMBER_BEFORE = r"(?<![0-9])(?<![0-9][.,])(?<![A-Z])"
NO_NUMBER_AFTER = r"(?:\.0+)?(?![0-9]|[.,][0-9])"
NO_HANGUL_BEFORE = "(?-i:(?<![가-힣]))"  # Ignoring the case of 11,172 syllables is slow to compile.


def numbers_in(text: str) -> set[Decimal]:
    return {Decimal(number.replace(",", "")) for number in NUMBER.findall(text)}


def mentions(text: str, spellings: Iterable[str]) -> bool:
    """Whether the text has one of the spellings. Case and spaces do not count."""

    def squeezed(writing: str) -> str:
        return "".join(unicodedata.normalize("NFKC", writing).casefold().split())

    return any(squeezed(spelling) in squeezed(text) for spelling in spellings)


@lru_cache(maxsize=4096)
def any_of(spellings: tuple[str, ...], *, names: bool = False) -> re.Pattern[str]:
    """Finds any of them as whole words, whatever the case, spaces, dots and hyphens.

    Among `names`, one in capitals keeps its case: "US" is not "us".
    """
    patterns = [
        f"(?-i:{_loosely(spelling)})" if names and spelling.isupper() else _loosely(spelling)
        for spelling in sorted(spellings, key=len, reverse=True)
    ]
    return re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)


def _loosely(spelling: str) -> str:
    """Korean particles follow a word directly, so only Latin letters and digits need an end."""
    spelling = unicodedata.normalize("NFKC", spelling)
    pieces = re.findall(r"[0-9]+(?:[.,][0-9]+)*|[^\s.-]", spelling) or [spelling]
    inside = r"[\s.*:\u2010-\u2015-]{0,3}".join(re.escape(p).replace(",", ",?") for p in pieces)
    first, last = pieces[0][0], pieces[-1][-1]
    start = NO_NUMBER_BEFORE if first.isdigit() else "(?<![A-Za-z])" * _is_latin(first)
    end = NO_NUMBER_AFTER if last.isdigit() else "(?:e?s|e?d|ing)?(?![A-Za-z])" * _is_latin(last)
    if HANGUL.match(first):
        # A long name may end a compound. A short one is in too many words: 라인 is not in 온라인.
        in_a_compound = f"|{re.escape(spelling)}" * (len(pieces) > 2)
        return f"(?:{NO_HANGUL_BEFORE}{inside}{in_a_compound}){end}"
    return start + inside + end


def _is_latin(letter: str) -> bool:
    return letter.isascii() and letter.isalpha()


class Fact(Record):
    label: dict[Language, str]
    tool: str  # empty if any source will do
    page: int = 1
    words: dict[Language, list[str]] = Field(default_factory=dict)
    number: int | None = None  # the same in every language
    files: tuple[str, ...] = Field(default=(), exclude=True)  # the documents that may give it

    def pattern(self, language: Language) -> re.Pattern[str]:
        figures = [] if self.number is None else [f"{self.number:,}"]
        return any_of((*self.words.get(language, ()), *figures))

    def is_in(self, text: str, language: Language) -> bool:
        """Enough for a source's text. An answer is judged by core/experiments/graders/facts.py."""
        return bool(self.pattern(language).search(unicodedata.normalize("NFKC", text)))

    def is_found_by(self, event: Event, language: Language) -> bool:
        """Only the right source finds a fact: both reports name Samsung."""
        if event.kind != "observation":
            return False
        if self.tool in ("", event.tool):
            return self.is_in(event.text, language)
        # Plain RAG searches every source under one name, so there a passage's file decides.
        return any(self.is_in(p.text, language) for p in event.sources if p.file in self.files)


class Question(Record):
    id: str
    kind: str
    text: dict[Language, str]
    sources: tuple[str, ...] = ()
    fact: tuple[Fact, ...] = ()
    # If its facts are about different things: for each tool, what an answer may call that thing.
    subjects: dict[str, dict[Language, list[str]]] = Field(default_factory=dict)

    @property
    def asked_facts(self) -> tuple[Fact, ...]:
        """A two-hop question's first fact is only the way to the second. An answer may skip it."""
        return self.fact[-1:] if self.kind == "two_hop" else self.fact


@lru_cache(maxsize=4)
def questions(course: Course) -> dict[str, Question]:
    """By id: the course's own, and those about the fictional company."""
    own = (_question(course, id_, number) for number, id_ in enumerate(course.questions))
    company = map(Question.model_validate, read_bank("company")["question"])
    return {question.id: question for question in (*own, *company)}


def _question(course: Course, id_: str, number: int) -> Question:
    """One question, from each language's course.toml."""
    entries = {name: course.edition(name).contents.question[number] for name in LANGUAGES}
    first = course.questions[id_]
    facts = [
        Fact(
            label={name: e.facts[n].label or e.facts[n].words[0] for name, e in entries.items()},
            tool=(tool := fact.source or (first.sources[0] if len(first.sources) == 1 else "")),
            files=_files_of(course, [tool] if tool else first.sources),
            page=fact.page,
            words={name: entry.facts[n].words for name, entry in entries.items()},
        )
        for n, fact in enumerate(first.facts)
    ]
    kind = first.kind or _kind_of(first, course)
    # A two-hop answer speaks of one thing, though it takes two sources to find it.
    is_about_several = len(first.sources) > 1 and kind not in CHAINED
    subjects = {
        source: {name: course.source(source, name).subject for name in LANGUAGES}
        for source in first.sources
        if is_about_several
    }
    text = {name: entry.text for name, entry in entries.items()}
    sources = tuple(first.sources)
    return Question(
        id=id_, kind=kind, text=text, sources=sources, fact=tuple(facts), subjects=subjects
    )


def _files_of(course: Course, sources: list[str]) -> tuple[str, ...]:
    return tuple(file_name(s.entry.file) for s in course.every_source if s.entry.name in sources)


def _kind_of(question: QuestionEntry, course: Course) -> str:
    if len(question.sources) < 2:
        return "simple" if question.sources else "unanswerable"
    subjects = (tuple(course.source(name).subject) for name in question.sources)
    names_each = all(any_of(subject, names=True).search(question.text) for subject in subjects)
    return "comparison" if names_each else "many_part"


@cache
def read_bank(name: str) -> dict[str, Any]:
    """A file of assets/questions/."""
    return tomllib.loads((ASSETS / "questions" / f"{name}.toml").read_text(encoding="utf-8"))
