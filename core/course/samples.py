"""Our own course's documents by name, for the lessons that are built on them."""

from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path

from core.base.texts import Language
from core.course.current import course
from core.course.folder import SHIPPED_COURSE, shipped
from core.runs.spec import Document, ToolSpec

SAMPLES = SHIPPED_COURSE
SAMPLE_NAMES = shipped().names
NEWS = "news_search"
SOURCES = (*SAMPLE_NAMES, NEWS)
TAMPERED_NEWS = "tampered_news"
FILES = {name: source.path.name for name, source in shipped().edition().sources.items()}


def sample_file(name: str, language: Language) -> Path:
    return shipped().source(name, language).path


def sample_pdf(name: str, language: Language) -> Path:
    return sample_file(name, language).with_suffix(".pdf")


def sample_document(name: str, language: Language) -> Document:
    return shipped().source(name, language).document


def sample_tools(language: Language, names: Sequence[str] = SAMPLE_NAMES) -> dict[str, ToolSpec]:
    return {name: shipped().source(name, language).tool() for name in names}


def sample_paths() -> dict[str, Path]:
    """The documents of our course and of the one being taught, by hash."""
    sources = (*course().every_source, *shipped().every_source)
    return _earlier_editions() | {source.document.sha256: source.path for source in sources}


@cache
def _earlier_editions() -> dict[str, Path]:
    """Saved runs searched these, and their passages must still open their pages."""
    return {sha256(path.read_bytes()).hexdigest(): path for path in SAMPLES.glob("earlier/*/*")}
