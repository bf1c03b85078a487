"""The documents that runs can search, found by their content's hash."""

import hashlib
import unicodedata
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from core.base.child_process import READING_SECONDS, read_in_child
from core.base.messages import BadInputError
from core.base.paths import home, write_whole
from core.base.texts import without_surrogates
from core.course.samples import sample_paths
from core.retrieval.chunk_format import CHUNKS_FORMAT
from core.retrieval.readers import PLAIN_TEXT, Contents, read_document
from core.runs.spec import Document, is_pdf

MAX_MEGABYTES = 50
SUFFIXES = (".pdf", ".docx", ".hwp", ".hwpx", *PLAIN_TEXT)
# Commands' files, and visitors' uploads, which can be deleted.
COMMANDS, UPLOADS = "documents", "uploads"
STORED_TEXT = TypeAdapter(Contents)


def add_document(path: Path) -> Document:
    """Check a user's file and keep a copy, so that a run's passages can open their page later."""
    data, name = read_file(path, MAX_MEGABYTES)
    document = identify(data, name)
    if not is_shared(document):
        keep_copy(document, data, COMMANDS, stored_text(document, read_contents(data, name)))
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
    if document.sha256 in sample_paths() or document.file.lower().endswith(PLAIN_TEXT):
        return read_document(path.read_bytes(), document.file)
    with suppress(FileNotFoundError, ValidationError):  # It is then read from the copy again.
        return STORED_TEXT.validate_json(_text_beside(path).read_bytes())
    contents = read_in_child(read_document, path.read_bytes(), document.file)
    write_whole(_text_beside(path), STORED_TEXT.dump_json(contents))
    return contents


def read_contents(data: bytes, name: str, seconds: float = READING_SECONDS) -> Contents:
    """Of a user's file. Only plain text is sure to take time and memory in step with its size."""
    if name.lower().endswith(PLAIN_TEXT):
        return read_document(data, name)
    return read_in_child(read_document, data, name, seconds)


def stored_text(document: Document, contents: Contents) -> bytes:
    """What is kept beside a copy, so that it is read only once. Plain text is its own copy."""
    return b"" if document.file.lower().endswith(PLAIN_TEXT) else STORED_TEXT.dump_json(contents)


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


def keep_copy(document: Document, data: bytes, shelf: str, text: bytes = b"") -> None:
    path = copy_of(document, shelf)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, data)
    if text:
        write_whole(_text_beside(path), text)


def _text_beside(copy: Path) -> Path:
    return copy.with_suffix(f".v{CHUNKS_FORMAT}.json")


def find_document(document: Document) -> Path | None:
    copies = (copy_of(document, shelf) for shelf in (COMMANDS, UPLOADS))
    return sample_paths().get(document.sha256) or next((p for p in copies if p.exists()), None)


def is_shared(document: Document) -> bool:
    """A sample or a command's file, which belongs to no visitor."""
    return document.sha256 in sample_paths() or copy_of(document, COMMANDS).exists()


def copy_of(document: Document, shelf: str) -> Path:
    return home() / shelf / (document.sha256 + (".pdf" if is_pdf(document.file) else ".txt"))
