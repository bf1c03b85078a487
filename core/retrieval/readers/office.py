"""Reads what Word and Hancom's Hangul save. Each reader gives the text, and if it has pictures."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from core.base.messages import BadInputError, LabError
from core.base.optional import needs

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how the newer and the older formats begin
MAX_UNPACKED_MEGABYTES = 50  # of XML. A small archive can hold gigabytes of it.
LOCKED_HWP = ("hwp5-password", "hwp5-distribution", "hwp5-drm")
# docx2python leaves these where a picture or a note's number stood.
DOCX_MARK = re.compile(r"----Image alt text---->[^<]*+<|----(?:media/|footnote|endnote)[\w.]++----")
DOCX_LINK = re.compile(r'<a href="[^"<]*+">|</a>')


def read_docx(data: bytes, name: str) -> tuple[str, bool]:
    with needs("lxml"):
        from docx2python import docx2python

    with (
        opening(data, name, "office_unreadable"),
        docx2python(io.BytesIO(data), duplicate_merged_cells=False) as document,
    ):
        # It gives all text as tables: what stands outside any is a row of one cell.
        tables = [*document.body, *document.footnotes, *document.endnotes]
        rows = (row for table in tables for row in table)
        text = "\n\n".join(_row(row) if row[1:] else "\n\n".join(*row) for row in rows if row)
    return DOCX_LINK.sub("", DOCX_MARK.sub("", text)), "----media/" in text


def read_hwp(data: bytes, name: str) -> tuple[str, bool]:
    with needs("lxml"):
        from hwpx import HwpxDocument
        from hwpx.errors import Hwp5Error

    with opening(data, name, "office_unreadable"):
        try:
            document = HwpxDocument.open(data)
        except Hwp5Error as error:
            if error.code in LOCKED_HWP:
                raise BadInputError("office_locked", file=name) from None
            raise
        text = document.text.plain(paragraph_separator="\n\n", list_labels=True, notes=True)
        return text.replace("\t", " | "), bool(document.media.images)


@contextmanager
def opening(data: bytes, name: str, problem: str) -> Iterator[None]:
    """Around a library that reads an office file. They raise all sorts of errors for a bad one."""
    try:
        if data.startswith(ZIP):
            _check_archive(data, name)
        elif "EncryptedPackage".encode("utf-16-le") in data:
            raise BadInputError("office_locked", file=name)
        with warnings.catch_warnings(action="ignore"):  # about styles and shapes, not text
            yield
    except LabError:
        raise
    except Exception:
        raise BadInputError(problem, file=name) from None


def _check_archive(data: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        pictures = re.compile(r"(?:media|BinData|embeddings)/")
        size = sum(
            part.file_size for part in archive.infolist() if not pictures.search(part.filename)
        )
        if size > MAX_UNPACKED_MEGABYTES * 2**20:
            raise BadInputError("unpacks_too_large", file=name, limit=MAX_UNPACKED_MEGABYTES)
        manifest = "META-INF/manifest.xml"
        if manifest in archive.namelist() and b"encryption-data" in archive.read(manifest):
            raise BadInputError("office_locked", file=name)


def _row(cells: Iterable[list[str]]) -> str:
    return " | ".join(" ".join(paragraphs) for paragraphs in cells)
