"""A course: a folder with documents and a course.toml. Ours has a subfolder for each language."""

import hashlib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from core.base.messages import BadInputError
from core.base.paths import ASSETS
from core.base.texts import LANGUAGES, Language, language_of
from core.course.course_file import (
    FILE,
    CourseFile,
    QuestionEntry,
    SourceEntry,
    file_name,
    place,
    read_toml,
)
from core.runs.spec import Document, ToolSpec

SHIPPED_COURSE = ASSETS / "courses" / "ict"


@dataclass(frozen=True)
class Source:
    entry: SourceEntry
    path: Path

    @cached_property
    def document(self) -> Document:
        with self.path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        return Document(file=file_name(self.entry.file), sha256=digest)

    @property
    def label(self) -> str:
        return self.entry.label or self.entry.name

    @property
    def subject(self) -> list[str]:
        return self.entry.subject or [self.entry.name.replace("_", " ")]

    def tool(self) -> ToolSpec:
        name, description = self.entry.name, self.entry.description
        return ToolSpec(name=name, description=description, document=self.document)


@dataclass(frozen=True)
class Edition:
    """A course in one language."""

    file: Path
    contents: CourseFile
    sources: dict[str, Source]


@dataclass(frozen=True, eq=False)
class Course:
    folder: Path
    editions: dict[Language, Edition]
    # Every lesson's sentences and experiments were written for it, and name its questions by id.
    has_every_lesson: bool = False
    keeps_recordings: bool = True  # in its own folder, with its chunks, so that they travel with it

    @cached_property
    def id(self) -> str:
        """It changes with the questions and the descriptions. Ours has none."""
        written = "".join(edition.contents.model_dump_json() for edition in self.editions.values())
        return "" if self.has_every_lesson else hashlib.sha256(written.encode()).hexdigest()[:12]

    def language_for(self, wanted: Language) -> Language:
        """A course that lacks the learner's language is taught in its own."""
        return wanted if wanted in self.editions else next(iter(self.editions))

    def languages_for(self, wanted: Sequence[Language]) -> list[Language]:
        return list(dict.fromkeys(map(self.language_for, wanted)))

    def edition(self, language: Language = LANGUAGES[0]) -> Edition:
        return self.editions[self.language_for(language)]

    def title(self, language: Language) -> str:
        return self.edition(language).contents.title or self.folder.name

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Of the sources that the agent gets as its tools."""
        return tuple(s.name for s in self.edition().contents.source if not s.extra)

    def source(self, name: str, language: Language = LANGUAGES[0]) -> Source:
        return self.edition(language).sources[name]

    @cached_property
    def every_source(self) -> list[Source]:
        """In every language."""
        return [source for each in self.editions.values() for source in each.sources.values()]

    def source_of(self, tool: ToolSpec) -> str:
        """The name of the source that a tool searches, whatever the tool is called.

        It goes by the file's name, which stays the same when a document is edited.
        """
        names = {source.document.file: source.entry.name for source in self.every_source}
        return names.get(tool.document.file, "") if tool.document else ""

    def tools(self, language: Language, names: Sequence[str] = ()) -> list[ToolSpec]:
        return [self.source(name, language).tool() for name in names or self.names]

    def one_collection(self, language: Language) -> ToolSpec:
        """Every source in one search, as plain RAG has. No model reads its description."""
        first, *more = (self.source(name, language).document for name in self.names)
        name = self.edition().contents.collection
        return ToolSpec(name=name, description="", document=first, more_documents=tuple(more))

    @cached_property
    def questions(self) -> dict[str, QuestionEntry]:
        """By id, as the first edition has them."""
        return {self._id_of(question): question for question in self.edition().contents.question}

    def questions_for(self, lesson: str) -> tuple[str, ...]:
        """Those that course.toml lists for the lesson. Without a list, those that suit it."""
        return self._lessons.get(lesson, ())

    @cached_property
    def _lessons(self) -> dict[str, tuple[str, ...]]:
        every, counts = tuple(self.questions), [len(q.sources) for q in self.questions.values()]
        several = [id_ for id_, count in zip(every, counts, strict=True) if count > 1]
        opening_first = tuple(dict.fromkeys((*several[:1], *every)))
        suitable = {
            "start": opening_first,
            "trace": opening_first[:3],
            "plain": opening_first,
            "be_the_agent": every[:5],
            "descriptions": tuple(id_ for id_, n in zip(every, counts, strict=True) if n == 1),
        }
        ids = {question.id: id_ for id_, question in self.questions.items()}
        listed = self.edition().contents.lessons.items()
        return suitable | {
            lesson: tuple(ids[n] for n in names) for lesson, names in listed if names
        }

    def _id_of(self, question: QuestionEntry) -> str:
        """An instructor's ids end in a hash, so that other material's results cannot mix in."""
        if self.has_every_lesson and question.id:
            return question.id
        digest = hashlib.sha256(f"{self._fingerprint} {question.text}".encode()).hexdigest()
        return f"{question.id or 'q'}-{digest[:8]}"

    @cached_property
    def _fingerprint(self) -> str:
        parts = [
            (s.entry.name, s.entry.description, s.entry.vague, s.entry.wordings, s.document.sha256)
            for s in self.every_source
        ]
        return hashlib.sha256(ascii(parts).encode()).hexdigest()


@cache
def shipped() -> Course:
    """Its folder belongs to the installation, so what a user records of it is kept elsewhere."""
    return replace(read_course(SHIPPED_COURSE), has_every_lesson=True, keeps_recordings=False)


def read_course(folder: Path) -> Course:
    folder = folder.resolve()
    shared = read_toml(folder / FILE)
    files = {name: file for name in LANGUAGES if (file := folder / name / FILE).is_file()}
    editions = {name: _edition(file, shared | read_toml(file)) for name, file in files.items()}
    if not editions:
        only = _edition(folder / FILE, shared)
        editions = {language_of(" ".join(q.text for q in only.contents.question)): only}
    first, *others = editions.values()
    for other in others:
        if _outline(other) != _outline(first):
            raise BadInputError("course_editions", file=other.file, first=first.file)
    return Course(folder, editions)


def _edition(file: Path, fields: dict[str, object]) -> Edition:
    contents = CourseFile.checked(fields, str(file))
    sources = {
        entry.name: Source(entry, _document_path(file, entry.file, number))
        for number, entry in enumerate(contents.source)
    }
    return Edition(file, contents, sources)


def _document_path(file: Path, written: str, number: int) -> Path:
    where = {"file": file, "place": place("source", number, "file"), "value": written}
    for form in ("NFC", "NFD"):  # macOS stores Hangul names decomposed.
        try:
            path = (file.parent / unicodedata.normalize(form, written.replace("\\", "/"))).resolve()
            if not path.is_relative_to(file.parent):
                raise BadInputError("course_outside", **where)
            if path.is_file():
                path.open("rb").close()
                return path
        except (
            OSError,
            ValueError,
            RuntimeError,
        ):  # a name that no file can have, or a locked file
            break
    raise BadInputError("course_no_document", **where)


def _outline(edition: Edition) -> object:
    """What a translation must keep."""
    questions = edition.contents.question
    facts = [(q.id, q.sources, [fact.source for fact in q.facts]) for q in questions]
    return list(edition.sources), facts
