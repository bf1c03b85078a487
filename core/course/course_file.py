"""The format of course.toml, which docs/courses.md describes. A mistake is named with its place."""

import tomllib
import unicodedata
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from core.base.decoding import decode
from core.base.messages import BadInputError

FILE, FORMAT = "course.toml", 1
MAX_SOURCES, MAX_QUESTIONS, MAX_FACTS, MAX_KILOBYTES = 128, 1000, 20, 2000
GRADE_THE_FIRST_TOOL = ("descriptions", "exercise", "temperature", "news")
PROBLEMS = {
    "missing": "course_missing",
    "string_too_short": "course_missing",
    "too_short": "course_missing",
    "extra_forbidden": "course_unknown_key",
    "string_pattern_mismatch": "course_name",
    "too_long": "course_too_many",
    "string_too_long": "course_too_long",
}


def _listed(value: object) -> object:
    """One value may be written without the brackets."""
    return value if isinstance(value, list | tuple) else [value]


Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$")]
Text = Annotated[str, Field(min_length=1, max_length=2000)]
Words = Annotated[
    list[Annotated[str, Field(min_length=1, max_length=200)]], BeforeValidator(_listed)
]


class Entry(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True
    )


class SourceEntry(Entry):
    name: Name
    file: Text
    description: Text
    vague: Text | None = None
    label: str = ""  # what the pages call it
    subject: Words = []  # what an answer calls the thing that it is about
    short: Name | None = None  # its part in the names of conditions, such as "..._first"
    wordings: dict[str, str] = {}  # other descriptions, for the Tool descriptions lesson
    extra: bool = False  # Only a lesson that asks for it by name gives it to the agent.


class FactEntry(Entry):
    words: Annotated[Words, Field(min_length=1)]  # Any one of them will do.
    source: str = ""
    label: str = ""
    page: int = Field(default=1, ge=1)

    @model_validator(mode="before")
    @classmethod
    def _words_alone(cls, value: object) -> object:
        return value if isinstance(value, dict) else {"words": value}


class QuestionEntry(Entry):
    text: Text
    sources: Words  # None of them, if the right answer is that the sources do not say.
    facts: Annotated[list[FactEntry], BeforeValidator(_listed), Field(max_length=MAX_FACTS)] = []
    id: Name | None = None
    kind: str = ""


class CourseFile(Entry):
    format: int = FORMAT
    title: str = ""
    collection: Name = "all_sources"  # the name of plain RAG's one search of every source
    source: list[SourceEntry] = Field(min_length=1, max_length=MAX_SOURCES)
    question: list[QuestionEntry] = Field(min_length=1, max_length=MAX_QUESTIONS)
    lessons: dict[str, Words] = {}  # the ids of the questions that each lesson uses

    @classmethod
    def checked(cls, fields: dict[str, Any], file: str) -> Self:
        if isinstance(version := fields.get("format"), int) and version > FORMAT:
            raise BadInputError("course_newer", file=file, found=version, known=FORMAT)
        try:
            course = cls.model_validate(fields)
        except ValidationError as error:
            # A misspelt key is also a missing one, and the spelling is the better hint.
            first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
            key, limit = PROBLEMS.get(first["type"], "course_value"), first.get("ctx", {})
            where = {"file": file, "place": place(*first["loc"])}
            raise BadInputError(key, **where, limit=limit.get("max_length")) from None
        course._check_repeats(file)
        course._check_references(file)
        return course

    def _check_repeats(self, file: str) -> None:
        columns: dict[tuple[str, str], list[str | None]] = {
            ("source", "name"): [source.name for source in self.source],
            ("source", "short"): [source.short or source.name for source in self.source],
            ("source", "file"): [file_name(source.file) for source in self.source],
            ("question", "text"): [question.text for question in self.question],
            ("question", "id"): [question.id for question in self.question],
        }
        for (table, key), values in columns.items():
            seen: set[str] = set()
            for number, value in enumerate(values):
                if value and value.casefold() in seen:
                    where = place(table, number, key)
                    raise BadInputError("course_twice", file=file, place=where, value=value)
                seen.add((value or "").casefold())

    def _check_references(self, file: str) -> None:
        def check(values: list[str], known: list[str], *path: str | int) -> None:
            if stray := next((value for value in values if value not in known), None):
                names = ", ".join(known[:20]) or "-"
                where = {"file": file, "place": place(*path)}
                raise BadInputError("course_stray", **where, value=stray, names=names)

        if all(source.extra for source in self.source):
            raise BadInputError("course_missing", file=file, place=place("source"))
        for number, question in enumerate(self.question):
            check(question.sources, [s.name for s in self.source], "question", number, "sources")
            if question.facts and not question.sources:
                where = place("question", number, "sources")
                raise BadInputError("course_missing", file=file, place=where)
            named = [fact.source for fact in question.facts if fact.source]
            check(named, question.sources, "question", number, "facts")
        one_source = [q.id for q in self.question if q.id and len(q.sources) == 1]
        for lesson in GRADE_THE_FIRST_TOOL:
            check(self.lessons.get(lesson, []), one_source, "lessons", lesson)
        for lesson, ids in self.lessons.items():
            check(
                ids, [question.id for question in self.question if question.id], "lessons", lesson
            )


def place(*path: str | int) -> str:
    """As in "[[question]] 2, facts 1", counted from 1."""
    table, *rest = path
    steps = (f" {step + 1}" if isinstance(step, int) else f", {step}" for step in rest)
    return (f"[[{table}]]" if table in ("source", "question") else str(table)) + "".join(steps)


def file_name(written: str) -> str:
    return written.replace("\\", "/").rpartition("/")[2]


def read_toml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_KILOBYTES * 1000:
            raise BadInputError("file_too_large", file=path, limit=MAX_KILOBYTES // 1000)
        writing = decode(path.read_bytes(), str(path))
        return tomllib.loads(unicodedata.normalize("NFC", writing))
    except (FileNotFoundError, NotADirectoryError):
        raise BadInputError("no_course", file=path) from None
    except OSError as error:
        raise BadInputError("unreadable_file", file=path, cause=error.strerror) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInputError("course_not_toml", file=path, cause=error) from None
