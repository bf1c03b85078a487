"""A document's chunks: shipped, kept from an earlier time, or cut now."""

from pathlib import Path

from core.messages import BadInputError, Progress, quietly
from core.paths import data_folder, write_whole
from core.retrieval.library import find_document, is_pdf
from core.retrieval.samples import SAMPLES
from core.texts import Language
from core.trace import Document, Record, SearchSpec

# Raise it when loading or splitting changes. Chunks and indexes of other versions are then remade.
CHUNKS_FORMAT = 1


class Chunk(Record):
    page: int
    start: int
    text: str


class Chunks(Record):
    format: int = CHUNKS_FORMAT
    language: Language
    title: str
    chunks: tuple[Chunk, ...]
    contents_pages: tuple[int, ...]
    empty_pages: tuple[int, ...]


def chunks_name(document: Document, search: SearchSpec) -> str:
    """All that decides the chunks. The file's name is not part of it."""
    kind = "pdf" if is_pdf(document.file) else "text"
    sizes = f"{search.chunk_tokens}-{search.korean_chunk_tokens}"
    return f"{document.sha256[:20]}-{kind}-{sizes}-v{CHUNKS_FORMAT}"


def shipped_chunks(document: Document, search: SearchSpec) -> Path:
    return SAMPLES / "chunks" / f"{chunks_name(document, search)}.json"


def chunks_of(document: Document, search: SearchSpec, progress: Progress = quietly) -> Chunks:
    path = shipped_chunks(document, search)
    if not path.exists():
        path = data_folder("chunks") / path.name
    if not path.exists():
        write_whole(path, cut(document, search, progress).model_dump_json().encode())
    return Chunks.model_validate_json(path.read_bytes())


def cut(document: Document, search: SearchSpec, progress: Progress = quietly) -> Chunks:
    # Imported here, so that reading shipped chunks loads neither PyMuPDF nor LangChain.
    from core.retrieval.load import load_pages
    from core.retrieval.split import split_pages

    path = find_document(document)
    if not path:
        raise BadInputError("no_file", file=document.file)
    return split_pages(load_pages(path.read_bytes(), document.file), search, progress)
