"""The documents that runs can search, found by their content's hash."""

import hashlib
import unicodedata
from pathlib import Path

from core.messages import BadInputError
from core.paths import data_folder, home, write_whole
from core.retrieval.samples import sample_paths
from core.trace import Document

MAX_MEGABYTES = 50
SUFFIXES = (".pdf", ".txt", ".md", ".markdown")


def add_document(path: Path) -> Document:
    """Check a user's file and keep a copy, so that a run's passages can open their page later."""
    from core.retrieval.load import load_pages

    name = unicodedata.normalize("NFC", path.name.encode(errors="replace").decode())
    try:
        if not path.is_file():
            raise BadInputError("no_file", file=name)
        if path.suffix.lower() not in SUFFIXES:
            raise BadInputError("file_type", file=name)
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise BadInputError("file_too_large", file=name, limit=MAX_MEGABYTES)
        data = path.read_bytes()
    except OSError as error:
        raise BadInputError("unreadable_file", file=name, cause=error.strerror) from None

    document = Document(file=name, sha256=hashlib.sha256(data).hexdigest())
    if not find_document(document):
        load_pages(data, name)
        data_folder("documents")
        write_whole(_copy_of(document), data)
    return document


def find_document(document: Document) -> Path | None:
    path = sample_paths().get(document.sha256) or _copy_of(document)
    return path if path.exists() else None


def is_pdf(name: str) -> bool:
    return name.lower().endswith(".pdf")


def _copy_of(document: Document) -> Path:
    return home() / "documents" / (document.sha256 + (".pdf" if is_pdf(document.file) else ".txt"))
