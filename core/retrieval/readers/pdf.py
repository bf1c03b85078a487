"""Reads a PDF, through PyMuPDF."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from core.base.messages import BadInputError
from core.base.optional import needs
from core.retrieval.readers.layout import PAGE_NUMBER
from core.retrieval.readers.pdf_page import page_text

with needs("pymupdf"):
    import pymupdf

MAX_PAGES = 2000
LONGEST_STAMP = 80  # characters, which a scanner may add to a page
SMALLEST_PICTURE = 0.02  # of its page. A smaller one is an icon or a logo.

_one_at_a_time = threading.Lock()  # PyMuPDF is not thread-safe.
pymupdf.TOOLS.mupdf_display_errors(False)  # It would print them into a command's JSON.
pymupdf.no_recommend_layout()


def read_pdf(data: bytes, name: str) -> tuple[list[str], list[int]]:
    """Each page's text, and the numbers of the pages that have a picture."""
    with open_pdf(data, name) as pdf:
        if pdf.page_count > MAX_PAGES:
            raise BadInputError("too_many_pages", file=name, limit=MAX_PAGES)
        pictures = [_pictures(page) for page in pdf.pages()]
        pages = [page_text(page) for page in pdf.pages()]
    # The very same picture on most pages is their background, if there is text on it.
    uses = Counter(picture for on_page in pictures for picture in on_page)
    own = {picture for picture, count in uses.items() if count <= max(1, len(pages) / 2)}
    with_pictures = []
    for at, on_page in enumerate(pictures):
        if on_page & own or (on_page and len(pages[at]) < LONGEST_STAMP):
            with_pictures.append(at + 1)
            pages[at] = "" if PAGE_NUMBER.fullmatch(pages[at]) else pages[at]
    return pages, with_pictures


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


def _pictures(page: pymupdf.Page) -> set[tuple[int, ...]]:
    """Each is known by its pixels across and down, and its bytes."""
    return {
        (picture["width"], picture["height"], picture["size"])
        for picture in (page.get_image_info() if page.get_images() else ())
        if abs(pymupdf.Rect(picture["bbox"])) >= SMALLEST_PICTURE * abs(page.rect)
    }
