"""A file's text, page by page, with a blank line between paragraphs. A text file is one page."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import pymupdf

from core.base.decoding import decode
from core.base.messages import BadInputError
from core.base.tidy import tidy
from core.runs.spec import is_pdf

MAX_PAGES = 2000
TEXT_FLAGS = pymupdf.TEXTFLAGS_TEXT & ~pymupdf.TEXT_PRESERVE_LIGATURES

_one_at_a_time = threading.Lock()  # PyMuPDF is not thread-safe.
pymupdf.TOOLS.mupdf_display_errors(False)  # It would print them into a command's JSON.


def load_pages(data: bytes, name: str) -> list[str]:
    if not data:
        raise BadInputError("empty_file", file=name)
    if is_pdf(name):
        return _pdf_pages(data, name)
    page = tidy(decode(data, name))
    if not page:
        raise BadInputError("empty_file", file=name)
    return [page]


@contextmanager
def open_pdf(data: bytes, name: str) -> Iterator[pymupdf.Document]:
    if b"%PDF-" not in data[:1024]:
        web_page = re.search(rb"<!doctype html|<html", data[:4096], re.IGNORECASE)
        raise BadInputError("web_page" if web_page else "not_pdf", file=name)
    with _one_at_a_time:
        try:
            with pymupdf.open(stream=data, filetype="pdf") as pdf:
                if pdf.needs_pass:
                    raise BadInputError("locked_pdf", file=name)
                # MuPDF would quietly return the part of a cut-off file that it can repair.
                if not pdf.page_count or (pdf.is_repaired and b"%%EOF" not in data[-2048:]):
                    raise BadInputError("damaged_pdf", file=name)
                yield pdf
        except (RuntimeError, pymupdf.mupdf.FzErrorBase):
            raise BadInputError("damaged_pdf", file=name) from None


def _pdf_pages(data: bytes, name: str) -> list[str]:
    with open_pdf(data, name) as pdf:
        if pdf.page_count > MAX_PAGES:
            raise BadInputError("too_many_pages", file=name, limit=MAX_PAGES)
        pages = [
            tidy("\n\n".join(block[4] for block in page.get_text("blocks", flags=TEXT_FLAGS)))
            for page in pdf.pages()
        ]
        if not any(pages):
            scanned = any(page.get_images() for page in pdf.pages())
            raise BadInputError("scanned_pdf" if scanned else "empty_file", file=name)
    return pages
