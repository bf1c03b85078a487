"""A document's chunks, as they are stored."""

from core.base.texts import Language
from core.runs.events import Record

# Raise it when reading or splitting changes. Stored text, chunks and indexes are then made again.
CHUNKS_FORMAT = 3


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
    picture_pages: tuple[int, ...] = ()
    unreadable_pages: tuple[int, ...] = ()
