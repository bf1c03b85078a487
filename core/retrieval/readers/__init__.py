"""A file's text, page by page, with a blank line between paragraphs. Only a PDF has many pages."""

import re
from pathlib import PurePath
from typing import NamedTuple

from core.base.decoding import decode
from core.base.messages import BadInputError
from core.base.tidy import tidy
from core.retrieval.readers.office import read_docx, read_hwp
from core.runs.spec import is_pdf

WORD_PROCESSORS = {".docx": read_docx, ".hwp": read_hwp, ".hwpx": read_hwp}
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
    if is_pdf(name):
        from core.retrieval.readers.pdf import read_pdf  # PyMuPDF is slow to import.

        pages, with_pictures = read_pdf(data, name)
    else:
        text, has_pictures = WORD_PROCESSORS.get(PurePath(name).suffix.lower(), _text)(data, name)
        pages, with_pictures = [text], [1] if has_pictures else []
    pages = [SPREAD_OUT.sub(lambda cell: "".join(cell[0].split()), tidy(page)) for page in pages]
    if not any(pages):
        raise BadInputError("scanned_pdf" if with_pictures else "empty_file", file=name)
    return Contents(pages, tuple(number for number in with_pictures if pages[number - 1]))


def load_pages(data: bytes, name: str) -> list[str]:
    return read_document(data, name).pages


def _text(data: bytes, name: str) -> tuple[str, bool]:
    text = decode(data, name)
    return text, bool(MARKDOWN_PICTURE.search(text))
