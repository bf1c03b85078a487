"""A file's text, page by page, with a blank line between paragraphs. Only a PDF has many pages."""

import re
from typing import NamedTuple

from core.base.decoding import decode
from core.base.messages import BadInputError
from core.base.tidy import tidy
from core.retrieval.readers.layout import check_length
from core.runs.spec import is_pdf

PLAIN_TEXT = (".txt", ".md", ".markdown")
UNREADABLE = "\ufffd"  # for a letter whose font does not say which it is
# A table's cell or a heading whose letters were spread out to fill it: "나 루 시", "T O T A L".
# A PDF gives letters that stand far apart a line each.
SPREAD_OUT = re.compile(
    r"(?:^|(?<=[|\d] ))(?:[가-힣](?: [가-힣])++|[A-Z](?: [A-Z]){3,}+)(?=$| ?[|:(]| \d)"
    r"|^[가-힣](?:\n[가-힣]$)++",
    re.MULTILINE,
)
MARKDOWN_PICTURE = re.compile(r"!\[[^\[\]\n]*+\]\(")


class Contents(NamedTuple):
    pages: list[str]
    picture_pages: tuple[int, ...]  # They have text, and also a picture that was not read.


def read_document(data: bytes, name: str) -> Contents:
    if not data:
        raise BadInputError("empty_file", file=name)
    pages, with_pictures = _read(data, name)
    pages = [SPREAD_OUT.sub(lambda cell: "".join(cell[0].split()), tidy(page)) for page in pages]
    if not any(pages):
        raise BadInputError("scanned_pdf" if with_pictures else "empty_file", file=name)
    if is_pdf(name) and UNREADABLE in (text := "".join(pages)) and not re.search(r"[^\W\d]", text):
        raise BadInputError("unreadable_font", file=name)
    return Contents(pages, tuple(number for number in with_pictures if pages[number - 1]))


def load_pages(data: bytes, name: str) -> list[str]:
    return read_document(data, name).pages


def _read(data: bytes, name: str) -> tuple[list[str], list[int]]:
    """A library is imported only for its own kind, since it may be slow to load, or missing."""
    if name.lower().endswith(PLAIN_TEXT):
        text = decode(data, name)
        return [text], [1] if MARKDOWN_PICTURE.search(text) else []
    if is_pdf(name):
        from core.retrieval.readers.pdf import read_pdf as read
    elif name.lower().endswith(".docx"):
        from core.retrieval.readers.docx import read_docx as read
    else:
        from core.retrieval.readers.hwp import read_hwp as read
    pages, with_pictures = read(data, name)
    check_length(pages, name)
    return pages, with_pictures
