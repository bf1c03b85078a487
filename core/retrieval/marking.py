"""Draws a passage's PDF page with the passage marked."""

import re
import unicodedata
from itertools import accumulate
from pathlib import Path

from core.base.optional import needs
from core.base.tidy import tidy
from core.retrieval.readers.pdf import open_pdf
from core.retrieval.readers.pdf_page import TEXT_FLAGS
from core.runs.events import Passage

with needs("pymupdf"):
    import pymupdf

WIDTH_PIXELS = 900


def marked_page(path: Path, passage: Passage) -> bytes | None:
    """A PNG, or None if the file has no such page."""
    with open_pdf(path.read_bytes(), passage.file) as pdf:
        if passage.page > pdf.page_count:
            return None
        page = pdf[passage.page - 1]
        for box in passage_boxes(page, passage):
            page.draw_rect(box, color=None, fill=(1, 0.85, 0), fill_opacity=0.35)
        zoom = WIDTH_PIXELS / max(page.rect.width, page.rect.height / 2)
        return bytes(page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom)).tobytes("png"))


def passage_boxes(page: pymupdf.Page, passage: Passage) -> list[pymupdf.Rect]:
    """One box for each line."""
    words = page.get_text("words", flags=TEXT_FLAGS)
    letters = [_letters(word[4]) for word in words]
    wanted, whole = _letters(passage.text), "".join(letters)
    # The same words may stand twice on a page; the passage's position says which is meant.
    start = whole.rfind(wanted, 0, passage.start + len(wanted))
    if start < 0 or not wanted:
        return []
    lines: dict[tuple[int, int], pymupdf.Rect] = {}
    for word, end in zip(words, accumulate(map(len, letters)), strict=True):
        if start < end <= start + len(wanted):
            box = pymupdf.Rect(word[:4])
            lines[word[5:7]] = lines.get(word[5:7], box) | box
    return list(lines.values())


def _letters(text: str) -> str:
    """Without what reading has changed: spaces, the bars of a table, and the height of digits."""
    return re.sub(r"[\s|¦]", "", unicodedata.normalize("NFKC", tidy(text)))
