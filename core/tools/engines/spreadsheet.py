"""Reads a CSV file as spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from core.base.decoding import decode
from core.base.messages import BadInputError
from core.tools.engines.tables import Cell, Table

MAX_TABLE_MEGABYTES = 5
MAX_COLUMNS = 100
DELIMITERS = ",;\t|"
# By the decimal mark. A leading zero or over 15 digits make an id, which stays text.
NUMBERS = {
    mark: re.compile(
        rf"[-+]?(?:0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:[{group} '\u2019]\d{{3}}){{1,4}})"
        rf"(?:[{mark}]\d+)?"
    )
    for mark, group in (".,", ",.")
}
CURRENCY = re.compile(r"[$€£¥₩\\원]")  # CP949 has the won sign in the backslash's place.


def read_table(data: bytes, name: str) -> Table:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadInputError("workbook", file=name)
    text = unicodedata.normalize("NFC", decode(data, name)).lstrip("\ufeff")
    if "\0" in text:
        raise BadInputError("not_text", file=name)
    text = re.sub(r"\A\"?sep=.\"?\s", "", text)  # Excel's own hint
    delimiter = max(DELIMITERS, key=lambda each: _regularity(text, each))
    try:
        lines = _lines(text, delimiter, strict=True)
    except csv.Error as error:
        raise BadInputError("csv_damaged", file=name, cause=error) from None
    header, rows = _below_the_title(lines, name)
    if len(header) > MAX_COLUMNS:
        raise BadInputError("csv_too_wide", file=name, limit=MAX_COLUMNS)
    columns = [
        (title, cells)
        for title, *cells in zip(header, *rows, strict=True)
        if title or any(cells)  # A sheet may have a blank margin.
    ]
    marks = _decimal_marks([cell for row in rows for cell in row], delimiter, name)
    typed = [_typed(cells, marks) for _, cells in columns]
    return Table(_names([title for title, _ in columns]), list(zip(*typed, strict=True)))


def _lines(text: str, delimiter: str, *, strict: bool = False) -> dict[int, list[str]]:
    """The rows that are not empty, by their number in the sheet."""
    lines = io.StringIO(re.sub(r"[ ]+(?=[\r\n]|\Z)", "", text), newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    rows = ([cell.replace("\xa0", " ").strip() for cell in row] for row in reader)
    return {number: row for number, row in enumerate(rows, start=1) if any(row)}


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How many rows this delimiter cuts into the same number of cells, and that number."""
    widths = Counter(map(len, _lines(text[:20_000], delimiter).values()))
    return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))


def _below_the_title(lines: dict[int, list[str]], name: str) -> tuple[list[str], list[list[str]]]:
    """A title fills one cell, or far fewer than the rows below it. The header comes next."""
    filled = {number: sum(map(bool, row)) for number, row in lines.items()}
    widest = max(filled.values(), default=0)
    first = next((n for n, cells in filled.items() if cells * 2 > widest), 0)
    rows = {number: row for number, row in lines.items() if number > first}
    below = next(iter(rows.values()), [])
    is_wider = any(below[len(lines.get(first, ())) :])
    if is_wider and not any(NUMBERS["."].match(_bare(cell)) for cell in below):
        return _below_the_title(rows, name)  # a title with the delimiter in it
    if not rows:
        raise BadInputError("csv_no_rows", file=name)
    header = lines[first]
    for number, row in rows.items():
        if any(row[len(header) :]):
            raise BadInputError("csv_ragged", file=name, row=number, columns=len(header))
    return header, [(row + [""] * len(header))[: len(header)] for row in rows.values()]


def _decimal_marks(cells: Sequence[str], delimiter: str, name: str) -> str:
    """1,200 and 1.200 can be read both ways. Cells that cannot, such as 2,5, settle it."""
    bare = [_bare(cell) for cell in cells]
    only = {
        mark: sum(
            bool(NUMBERS[mark].fullmatch(c) and not NUMBERS[other].fullmatch(c)) for c in bare
        )
        for mark, other in (".,", ",.")
    }
    if only["."] != only[","]:
        return ".," if only["."] > only[","] else ",."
    # Sheets are saved with semicolons mostly where a point parts the thousands.
    unsure = [cell for cell in bare if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", cell)]
    if delimiter == ";" and unsure:
        raise BadInputError("csv_ambiguous", file=name, value=unsure[0])
    return ".,"


def _bare(cell: str) -> str:
    """Without its currency. Accountants write a negative number in brackets."""
    return re.sub(r"^\((.*)\)$", r"-\1", CURRENCY.sub("", cell).strip()).replace("\u2212", "-")


def _typed(cells: Sequence[str], marks: str) -> Sequence[Cell]:
    """A column holds numbers only if all of its cells do."""
    bare = ["" if cell.upper() in ("-", "N/A", "#N/A") else _bare(cell) for cell in cells]
    for mark in marks:
        if any(bare) and all(NUMBERS[mark].fullmatch(cell) for cell in bare if cell):
            plain = [re.sub(rf"[^-\d{mark}]", "", cell).replace(",", ".") for cell in bare]
            return [(float(n) if "." in n else int(n)) if n else None for n in plain]
    return [cell or None for cell in cells]


def _names(titles: Sequence[str]) -> list[str]:
    names: list[str] = []
    for number, title in enumerate(titles, start=1):
        name = " ".join(title.split()) or f"column_{number}"
        while name.lower() in map(str.lower, names):
            name += f"_{number}"
        names.append(name)
    return names
