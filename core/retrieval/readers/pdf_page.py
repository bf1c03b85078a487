"""A PDF page's text. A PDF only says where each letter stands, so its tables have to be found."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import median_low
from typing import Any, NamedTuple

from core.base.optional import needs
from core.retrieval.readers.layout import RAISED, table_text

with needs("pymupdf"):
    import pymupdf

# With the last, a letter that its font does not name would come out as some other letter.
TEXT_FLAGS = pymupdf.TEXTFLAGS_TEXT & ~(
    pymupdf.TEXT_PRESERVE_LIGATURES | pymupdf.TEXT_USE_CID_FOR_UNKNOWN_UNICODE
)
WIDEST_GAP = 15  # points between the parts of one table, such as its heading and its body
SYLLABLES = re.compile(r"(?:[가-힣]\n)+[가-힣]")


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def holds(self, other: "Box") -> bool:
        return self.left <= (other.left + other.right) / 2 < self.right and self.is_level(other)

    def is_level(self, other: "Box") -> bool:
        return self.top <= (other.top + other.bottom) / 2 < self.bottom


class Line(NamedTuple):
    box: Box
    text: str
    paragraph: int = -1


def page_text(page: pymupdf.Page) -> str:
    page.set_rotation(0)  # Tables would be found on the turned page, and lines on the unturned one.
    lines = [
        Line(Box(*line["bbox"]), "".join(_as_shown(s["text"], s) for s in line["spans"]), number)
        for number, block in enumerate(page.get_text("dict", flags=TEXT_FLAGS)["blocks"])
        for line in block["lines"]
    ]
    # The search for ruled tables is slow, so it is made only where text stands side by side.
    if any(row[1:] for row in _rows(lines)) and page.get_cdrawings():
        for cells, text in _ruled_tables(page):
            inside = {at for at, line in enumerate(lines) if any(c.holds(line.box) for c in cells)}
            if inside:
                lines[middle := median_low(inside)] = _as_one_line(text)
                lines = [line for at, line in enumerate(lines) if at == middle or at not in inside]
    paragraphs = groupby(_with_plain_tables(lines), lambda line: line.paragraph)
    return "\n\n".join("\n".join(line.text for line in lines) for _, lines in paragraphs)


def _as_shown(text: str, span: Any) -> str:
    return text.translate(RAISED) if span["flags"] & pymupdf.TEXT_FONT_SUPERSCRIPT else text


def _as_one_line(table: str) -> Line:
    return Line(Box(0, 0, 0, 0), f"\n{table}\n")


def _ruled_tables(page: pymupdf.Page) -> Iterator[tuple[list[Box], str]]:
    """Each one's cells and text. PyMuPDF's own text of a cell would join a raised digit to it."""
    letters = []
    for block in page.get_text("rawdict", flags=TEXT_FLAGS)["blocks"]:
        for line in block["lines"]:
            own = [(letter, span) for span in line["spans"] for letter in span["chars"]]
            for at, (letter, span) in enumerate(own):
                letters.append(
                    (Box(*letter["bbox"]), " " * (not at) + _as_shown(letter["c"], span))
                )

    def text_in(cell: Box) -> str:
        return "".join(letter for box, letter in letters if cell.holds(box))

    # By their lines alone. PyMuPDF's layout model takes half a second a page.
    for table in page.find_tables(use_layout=False, join_y_tolerance=WIDEST_GAP) or ():
        if table.row_count > 1 and table.col_count > 1:
            rows = [[cell and Box(*cell) for cell in row.cells] for row in table.rows]
            text = table_text((cell and text_in(cell) for cell in row) for row in rows)
            yield [cell for row in rows for cell in row if cell], text


def _with_plain_tables(lines: Sequence[Line]) -> Iterator[Line]:
    """Rows whose cells fall into three columns or more are a table that has no lines."""
    for has_cells, run in groupby(_rows(lines), lambda row: len(row) > 1):
        rows = list(run)
        cells = [cell for row in rows for cell in row]
        starts, end = list[float](), float("-inf")
        for cell in sorted(cells):
            starts += [cell.box.left] if cell.box.left > end else []
            end = max(end, cell.box.right)
        if not has_cells or len(rows) < 2 or len(starts) < 3:
            yield from cells
            continue
        table = [[""] * len(starts) for _ in rows]
        for texts, row in zip(table, rows, strict=True):
            for cell in row:
                texts[sum(start <= cell.box.left for start in starts) - 1] += f" {cell.text}"
        yield _as_one_line(table_text(table))


def _rows(lines: Sequence[Line]) -> list[list[Line]]:
    """The lines that stand side by side. Syllables that were spread out to fill a cell are one."""
    rows: list[list[Line]] = []
    for line in lines:
        last = rows[-1][-1] if rows else None
        if not (last and line.box.left >= last.box.right and last.box.is_level(line.box)):
            rows.append([line])
        elif SYLLABLES.fullmatch(text := f"{last.text}\n{line.text}"):
            rows[-1][-1] = Line(last.box._replace(right=line.box.right), text, last.paragraph)
        else:
            rows[-1].append(line)
    return rows
