"""A document's chunks: shipped, kept from an earlier time, or cut now."""

from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from core.base.messages import Progress, message, quietly
from core.base.paths import data_folder, write_whole
from core.course.current import course
from core.course.folder import shipped
from core.course.samples import SAMPLES
from core.retrieval.chunk_format import CHUNKS_FORMAT, Chunks
from core.retrieval.library import contents_of
from core.runs.spec import Document, SearchSpec, is_pdf


def hash_prefix(document: Document) -> str:
    return document.sha256[:20]


def chunks_name(document: Document, search: SearchSpec) -> str:
    """All that decides the chunks. The file's name is not part of it."""
    kind = "pdf" if is_pdf(document.file) else "text"
    sizes = f"{search.chunk_tokens}-{search.korean_chunk_tokens}"
    sizes += f"-{search.overlap_tokens}" if search.overlap_tokens else ""
    return f"{hash_prefix(document)}-{kind}-{sizes}-v{CHUNKS_FORMAT}"


def shipped_chunks(document: Document, search: SearchSpec) -> Path:
    """Where the course that has this document keeps them. By default, ours."""
    name = f"{chunks_name(document, search)}.json"
    kept = (each.folder / "chunks" / name for each in (course(), shipped()))
    return next((path for path in kept if path.exists()), SAMPLES / "chunks" / name)


def chunks_of(document: Document, search: SearchSpec, progress: Progress = quietly) -> Chunks:
    path = shipped_chunks(document, search)
    if not path.exists():
        path = data_folder("chunks") / path.name
    with suppress(FileNotFoundError, ValidationError):  # Damaged ones are cut again.
        return Chunks.model_validate_json(path.read_bytes())
    chunks = cut(document, search, progress)
    write_whole(data_folder("chunks") / path.name, chunks.model_dump_json().encode())
    return chunks


def delete_chunks(document: Document) -> None:
    for path in data_folder("chunks").glob(f"{hash_prefix(document)}-*"):
        path.unlink(missing_ok=True)


def cut(document: Document, search: SearchSpec, progress: Progress = quietly) -> Chunks:
    from core.retrieval.split import split_pages  # Shipped chunks are read without LangChain.

    progress(message("doing.cutting", file=document.file), None)
    pages, picture_pages = contents_of(document)
    return split_pages(pages, search, progress).changed(picture_pages=picture_pages)
