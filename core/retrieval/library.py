"""The documents that runs can search, found by their content's hash."""

import hashlib
import unicodedata
from pathlib import Path

from core.base.messages import BadInputError
from core.base.paths import home, write_whole
from core.base.texts import without_surrogates
from core.course.samples import sample_paths
from core.retrieval.readers import Contents, load_pages, read_document
from core.runs.spec import Document, is_pdf

MAX_MEGABYTES = 50
SUFFIXES = (".pdf", ".docx", ".hwp", ".hwpx", ".txt", ".md", ".markdown")
# Commands' files, and visitors' uploads, which can be deleted.
COMMANDS, UPLOADS = "documents", "uploads"


def add_document(path: Path) -> Document:
    """Check a user's file and keep a copy, so that a run's passages can open their page later."""
    data, name = read_file(path, MAX_MEGABYTES)
    document = identify(data, name)
    if not is_shared(document):
        load_pages(data, name)
        keep_copy(document, data, COMMANDS)
    return document


def read_file(path: Path, megabytes: int) -> tuple[bytes, str]:
    """A user's file, and its name."""
    name = clean_name(path.name)
    try:
        if not path.is_file():
            raise BadInputError("no_file", file=name)
        check_size(name, path.stat().st_size, megabytes)
        return path.read_bytes(), name
    except OSError as error:
        raise BadInputError("unreadable_file", file=name, cause=error.strerror) from None


def pages_of(document: Document) -> list[str]:
    return contents_of(document).pages


def contents_of(document: Document) -> Contents:
    path = find_document(document)
    if not path:
        raise BadInputError("no_file", file=document.file)
    return read_document(path.read_bytes(), document.file)


def whole_text(document: Document) -> str:
    return "\n".join(pages_of(document))


def clean_name(name: str) -> str:
    return unicodedata.normalize("NFC", without_surrogates(name))


def check_size(name: str, size: int, megabytes: int = MAX_MEGABYTES) -> None:
    if size > megabytes * 2**20:
        raise BadInputError("file_too_large", file=name, limit=megabytes)


def identify(data: bytes, name: str) -> Document:
    if not name.lower().endswith(SUFFIXES):
        raise BadInputError("file_type", file=name)
    return by_content(data, name)


def by_content(data: bytes, name: str) -> Document:
    return Document(file=name, sha256=hashlib.sha256(data).hexdigest())


def keep_copy(document: Document, data: bytes, shelf: str) -> None:
    path = copy_of(document, shelf)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, data)


def find_document(document: Document) -> Path | None:
    copies = (copy_of(document, shelf) for shelf in (COMMANDS, UPLOADS))
    return sample_paths().get(document.sha256) or next((p for p in copies if p.exists()), None)


def is_shared(document: Document) -> bool:
    """A sample or a command's file, which belongs to no visitor."""
    return document.sha256 in sample_paths() or copy_of(document, COMMANDS).exists()


def copy_of(document: Document, shelf: str) -> Path:
    return home() / shelf / (document.sha256 + (".pdf" if is_pdf(document.file) else ".txt"))
