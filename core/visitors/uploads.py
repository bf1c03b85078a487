"""A visitor's own documents: adding, replacing and deleting them."""

import re
import threading
import time
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePath
from typing import Literal

from pydantic import ValidationError

from core.base.child_process import READING_SECONDS, read_in_child
from core.base.messages import BadInputError, LabError
from core.base.optional import MissingPartError
from core.base.paths import home
from core.base.texts import language_of
from core.retrieval import library
from core.retrieval.chunks import delete_chunks
from core.runs.spec import Document
from core.tools.engines.spreadsheet import MAX_TABLE_MEGABYTES, read_sheet
from core.tools.lookup import sheet_in
from core.visitors import limits, store
from core.visitors.store import Source

MAX_SOURCES = 10

_one_change_at_a_time = threading.RLock()  # Two visitors may hold the same content.


def add(
    visitor: str, file: str, data: bytes, naming: tuple[str, str] = ("", "")
) -> Literal["added", "replaced", "known"]:
    """New content under an old name keeps that tool's name and description."""
    file = library.clean_name(file)
    library.check_size(file, len(data))
    document = library.identify(data, file)
    contents = library.read_contents(data, file, _seconds_to_read(visitor, file, data))
    text, language = library.stored_text(document, contents), language_of(" ".join(contents.pages))
    with _one_change_at_a_time:
        sources = store.list_sources(visitor)
        old = next((source for source in sources if source.file == file), None)
        same = [source for source in sources if source.sha256 == document.sha256]
        if old in same or (same and not old):
            return "known"
        if not old and len(sources) >= MAX_SOURCES:
            raise BadInputError("too_many_sources", limit=MAX_SOURCES)
        naming = (
            (old.name, old.description)
            if old
            else (_free_name(naming[0] or file, sources), naming[1])
        )
        _keep(visitor, Source(file, document.sha256, language, *naming), data, text)
        if old:
            _forget(old.document)
    return "replaced" if old else "added"


def set_table(visitor: str, file: str, data: bytes) -> None:
    """It replaces the visitor's earlier table, once it has been read and stored."""
    file = library.clean_name(file)
    library.check_size(file, len(data), MAX_TABLE_MEGABYTES)
    document = library.by_content(data, file)
    if not document.is_table:
        raise BadInputError("file_type", file=file)
    sheet = read_in_child(read_sheet, data, file, _seconds_to_read(visitor, file, data))
    language = language_of(" ".join(sheet.table.columns))
    with _one_change_at_a_time:
        earlier = store.list_sources(visitor, tables=True)
        _keep(visitor, Source(file, document.sha256, language, "table_query", ""), data)
        for old in earlier:
            if old.file != file:
                store.delete_source(visitor, old.file)
            _forget(old.document)


def replaced_by(visitor: str, file: str, data: bytes, *, table: bool = False) -> str:
    """The name of the visitor's file that this one would replace, if there is one."""
    new = library.by_content(data, library.clean_name(file))
    others = (s for s in store.list_sources(visitor, tables=table) if s.sha256 != new.sha256)
    return next((source.file for source in others if table or source.file == new.file), "")


def delete(visitor: str, source: Source) -> None:
    with _one_change_at_a_time:
        store.delete_source(visitor, source.file)
        _forget(source.document)


def expire_guests(idle_seconds: float = limits.EXPIRY_HOURS * 3600) -> None:
    """Delete all that belongs to the guests who have saved nothing for this long."""
    for guest in store.idle_guests(idle_seconds):
        with _one_change_at_a_time:
            sources = store.list_sources(guest) + store.list_sources(guest, tables=True)
            store.forget(guest)
            for source in sources:
                _forget(source.document)
    # A crash between a file and its row leaves a copy that nobody has.
    with _one_change_at_a_time:
        for copy in _copies("*"):
            if copy.exists() and copy.stat().st_mtime <= time.time() - idle_seconds:
                with suppress(ValidationError):  # Its name is no hash, so it is not ours.
                    _forget(Document(file=copy.name, sha256=copy.name.partition(".")[0]))


def may_open(visitor: str, document: Document) -> bool:
    """Knowing an upload's hash, as from a saved run, is not enough."""
    return library.is_shared(document) or visitor in store.owners(document.sha256)


def _seconds_to_read(visitor: str, file: str, data: bytes) -> float:
    """A guest's limits are checked before the file is read, since reading it is the dear part."""
    if not limits.is_guest(visitor):
        return READING_SECONDS
    library.check_size(file, len(data), limits.FILE_MEGABYTES)
    _check_room(visitor, len(data))
    limits.FILE_JOBS.spend(visitor)
    return limits.READING_SECONDS


def _check_room(guest: str, size: int) -> None:
    own = in_all = size
    for owner, sha256 in store.guests_files():
        stored = sum(copy.stat().st_size for copy in _copies(sha256))
        own, in_all = own + stored * (owner == guest), in_all + stored
    limits.UPLOADED.check(own / 2**20, in_all / 2**20)


def _keep(visitor: str, source: Source, data: bytes, text: bytes = b"") -> None:
    if limits.is_guest(visitor):
        _check_room(visitor, len(data) + len(text))
    try:
        library.keep_copy(source.document, data, library.UPLOADS, text)
        store.save_source(visitor, source)
    except (LabError, OSError):
        _forget(source.document)
        raise


def _copies(sha256: str) -> list[Path]:
    return list((home() / library.UPLOADS).glob(f"{sha256}.*"))


def _forget(document: Document) -> None:
    """Once nobody has the file, its copy goes, and all that was made from it."""
    if store.owners(document.sha256):
        return
    if document.is_table:
        sheet_in.cache_clear()
    elif not library.is_shared(document):
        delete_chunks(document)
        with suppress(MissingPartError):  # Without Chroma there is no index.
            from core.retrieval.index import delete_collections

            delete_collections(document)
    for copy in _copies(document.sha256):  # Last, so that after a crash it shows what is left.
        copy.unlink()


def _free_name(file: str, sources: list[Source]) -> str:
    stem = "_".join(re.findall(r"[a-z0-9]+", PurePath(file).stem.lower()))[:40] or "source"
    names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(name for name in names if all(name != s.name.lower() for s in sources))
