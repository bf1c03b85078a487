"""An instructor's own course: open it, make it from uploads, check its facts, and record it."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from core.base.messages import BadInputError, Progress, message, quietly
from core.base.paths import data_folder, write_whole
from core.base.texts import Language
from core.classroom.setup_check import Finding
from core.course import current
from core.course.course_file import FILE, FORMAT, CourseFile, file_name, place
from core.course.folder import Course, read_course
from core.course.questions import any_of, questions
from core.course.recordings import own_recordings
from core.experiments import recorder
from core.models.settings import Settings
from core.retrieval import library
from core.retrieval.chunks import chunks_of, shipped_chunks
from core.retrieval.readers import load_pages
from core.running.specs import SEARCH
from core.runs.spec import ToolSpec


class Draft(NamedTuple):
    """A question as the Instructor page takes it. Each fact is a list of spellings."""

    text: str
    sources: list[str]
    facts: list[list[str]]


def teach(course: Course) -> None:
    """Refuses a document that cannot be read now, and not later in front of the class."""
    for edition in course.editions.values():
        for number, source in enumerate(edition.sources.values()):
            try:
                data, _ = library.read_file(source.path, library.MAX_MEGABYTES)
                load_pages(data, library.identify(data, source.document.file).file)
            except BadInputError as error:
                where = {"file": edition.file, "place": place("source", number, "file")}
                raise BadInputError("course_document", **where, cause=error.message.text) from None
    current.teach(course)


def make(title: str, tools: Sequence[ToolSpec], drafts: Sequence[Draft]) -> Course:
    """The same title and documents give the same folder, so an edit keeps the recordings."""
    import tomlkit

    documents = [tool.document for tool in tools if tool.document]
    texts = {tool.name: library.whole_text(tool.document) for tool in tools if tool.document}
    sources = [
        {
            "name": tool.name,
            "file": f"documents/{document.file}",
            "description": tool.description.strip() or PurePath(document.file).stem,
        }
        for tool, document in zip(tools, documents, strict=True)
    ]
    entries = [
        draft._asdict() | {"facts": [_fact(words, draft, texts) for words in draft.facts]}
        for draft in drafts
    ]
    fields = {"format": FORMAT, "title": title, "source": sources, "question": entries}
    _check(fields, title)

    identity = " ".join([title, *(document.sha256 for document in documents)])
    folder = data_folder("courses", hashlib.sha256(identity.encode()).hexdigest()[:12])
    (folder / "documents").mkdir(exist_ok=True)
    for document in documents:
        if path := library.find_document(document):
            write_whole(folder / "documents" / document.file, path.read_bytes())
    write_whole(folder / FILE, tomlkit.dumps(fields).encode())
    return read_course(folder)


def _check(fields: dict[str, Any], title: str) -> None:
    """The instructor has seen no course.toml, so a mistake is placed by what they typed."""
    try:
        CourseFile.checked(fields, title)
    except BadInputError as error:
        names = {place("source", n): file_name(s["file"]) for n, s in enumerate(fields["source"])}
        names |= {place("question", n): q["text"][:60] for n, q in enumerate(fields["question"])}
        where = error.message.values["place"].partition(",")[0]
        values = error.message.values | {"place": names.get(where, where.strip("[]"))}
        raise BadInputError(error.message.key.removeprefix("problem."), **values) from None


def _fact(words: list[str], draft: Draft, texts: dict[str, str]) -> dict[str, Any]:
    """If only one of the question's sources has the fact, it is that source's."""
    having = [name for name in draft.sources if any_of(tuple(words)).search(texts.get(name, ""))]
    return {"words": words, "source": having[0]} if len(having) == 1 else {"words": words}


def check_facts(course: Course, progress: Progress = quietly) -> list[Finding]:
    """What would keep an agent from finding a fact. The course must be the one being taught."""
    findings = [each for language in course.editions for each in _flaws(course, language, progress)]
    count = sum(len(question.facts) for question in course.questions.values())
    return findings or [Finding(True, message("course.facts_found", count=count))]


def _flaws(course: Course, language: Language, progress: Progress) -> Iterator[Finding]:
    from core.retrieval.search import open_retriever

    documents = {name: s.document for name, s in course.edition(language).sources.items()}
    texts = {name: library.whole_text(document) for name, document in documents.items()}
    # The smallest chunks and no embedder: what the least equipped student gets.
    retrievers = {
        name: open_retriever(document, SEARCH["small"], None, progress)
        for name, document in documents.items()
    }
    for number, id_ in enumerate(course.questions):
        progress(message("course.checking"), number / len(course.questions))
        question = questions(course)[id_]
        for fact in question.fact:
            asked, sources = question.text[language], [fact.tool] if fact.tool else question.sources
            hits = (hit for name in sources for hit in retrievers[name].invoke(asked))
            where = {"fact": fact.label[language], "number": number + 1}
            if not any(fact.is_in(texts[name], language) for name in sources):
                yield Finding(False, message("course.fact_absent", **where))
            elif fact.is_in(asked, language):
                yield Finding(None, message("course.fact_in_question", **where))
            elif not any(fact.is_in(hit.page_content, language) for hit in hits):
                yield Finding(None, message("course.fact_hard", **where))


def keep_chunks(course: Course, progress: Progress = quietly) -> None:
    """With them in its folder, a student can search the documents and download nothing."""
    folder = course.folder / "chunks"
    folder.mkdir(exist_ok=True)
    for source in course.every_source:
        for search in SEARCH.values():
            chunks = chunks_of(source.document, search, progress).model_dump_json()
            write_whole(folder / shipped_chunks(source.document, search).name, chunks.encode())


def record(course: Course, settings: Settings, progress: Progress) -> list[Finding]:
    """Every lesson that the course has. It skips what is done, so it resumes."""
    keep_chunks(course, progress)
    experiments = recorder.experiments_of(course, list(course.editions))
    list(recorder.record(experiments, settings, own_recordings(course), progress))
    return [Finding(True, message("course.recorded"))]
