"""A CSV file or a workbook as rows of text."""

import csv
import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from typing import Any, NamedTuple

from core.base.decoding import decode, without_fence
from core.base.messages import BadInputError
from core.retrieval.readers.office import MAX_COLUMNS, OLE, ZIP, opening
from core.tools.engines.cells import amount

MAX_SHEET_ROWS, MAX_CELLS = 500_000, 3_000_000
LAST_ROW = 2**20  # Excel has no more, and each empty row on the way takes time.
DELIMITERS = ",;\t|"
MERGED = re.compile(r'<(?:\w+:)?mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
# A program that writes a formula leaves it to Excel to work it out. t="str" is a saved empty text.
UNSAVED = re.compile(
    r'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)


class Grid(NamedTuple):
    rows: dict[int, list[str]]  # those that are not empty, by their number in the sheet
    delimiter: str  # A workbook has none.
    notes: dict[str, list[str]]  # by a key of [table] in files.toml, what it is about


def read_grid(data: bytes, name: str) -> Grid:
    if data.startswith((ZIP, OLE)):
        return _workbook(data, name)
    text = without_fence(decode(data, name))
    if "\0" in text:
        raise BadInputError("not_text", file=name)
    text = re.sub(r"\A\"?sep=.\"?\s", "", text)  # Excel's own hint
    delimiter = max(DELIMITERS, key=lambda each: _regularity(text[:20_000], each))
    try:
        return Grid(_within_limits(_lines(text, delimiter, strict=True), name), delimiter, {})
    except csv.Error as error:
        raise BadInputError("csv_damaged", file=name, cause=error) from None


def _lines(text: str, delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    lines = io.StringIO(re.sub(r"(?<! ) ++(?=[\r\n]|\Z)", "", text), newline=None)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How many rows this delimiter cuts into the same number of cells, and that number."""
    widths = Counter(len(row) for row in _lines(text, delimiter) if any(row))
    return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))


def _within_limits(lines: Iterable[list[str]], name: str) -> dict[int, list[str]]:
    """Short rows are filled up later, so each counts as the widest."""
    rows: dict[int, list[str]] = {}
    widest = 0
    for number, line in enumerate(lines, start=1):
        if any(line[MAX_COLUMNS:]):
            raise BadInputError("csv_too_wide", file=name, limit=MAX_COLUMNS)
        if any(row := [_clean(cell) for cell in line[:MAX_COLUMNS]]):
            rows[number], widest = row, max(widest, len(row))
        if len(rows) > MAX_SHEET_ROWS or len(rows) * widest > MAX_CELLS or number > LAST_ROW:
            raise BadInputError("too_many_cells", file=name, rows=MAX_SHEET_ROWS, cells=MAX_CELLS)
    return rows


def _clean(cell: str) -> str:
    cell = unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip()
    is_wrapped = cell.startswith('="') and cell.endswith('"')  # so that Excel keeps an id's zeros
    return cell[2:-1] if is_wrapped else cell


def _workbook(data: bytes, name: str) -> Grid:
    """Its first visible sheet that has a table. A formula gives the value that was saved."""
    from openpyxl import load_workbook

    with opening(data, name, "workbook"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets: list[Any] = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        chosen, rows = sheets[0], dict[int, list[str]]()
        for sheet in sheets:
            sheet.reset_dimensions()  # Some programs save wrong ones.
            found = _within_limits(([*map(_shown, row)] for row in sheet.iter_rows()), name)
            is_table = sum(sum(map(bool, row)) > 1 for row in found.values()) > 1  # and no cover
            chosen, rows = (sheet, found) if is_table or not rows else (chosen, rows)
            if is_table:
                break
        # In its read-only mode, which saves memory, openpyxl tells of neither of these.
        xml = archive.read(chosen._worksheet_path).decode()
        merged = _fill_merged_cells(rows, xml)
    notes = {"one_sheet": [chosen.title] if sheets[1:] else [], "merged": merged}
    return Grid(rows, "", notes | {"unsaved_formulas": UNSAVED.findall(xml)})


def _fill_merged_cells(rows: dict[int, list[str]], xml: str) -> list[str]:
    """Gives the places of those that hold a number, which a sum then counts once a row."""
    from openpyxl.utils import column_index_from_string

    places = []
    for letters, top, bottom in MERGED.findall(xml):
        at = column_index_from_string(letters) - 1
        value = "".join(rows.get(int(top), [])[at : at + 1])
        below = [rows[n] for n in range(int(top) + 1, min(int(bottom), LAST_ROW) + 1) if n in rows]
        for row in below if value else ():
            row[:] = [*(row + [""] * at)[:at], value, *row[at + 1 :]]
        if below and amount(value, "."):
            places.append(f"{letters}{top}:{letters}{bottom}")
    return places


def _shown(cell: Any) -> str:
    """As a CSV file of the same sheet would have it, but never rounded."""
    value = cell.value
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if type(value) not in (int, float):
        return "" if value is None else str(value)
    form = cell.number_format
    if form.endswith("%"):
        return f"{value * 100:.15g}%"
    if ".00" in form and round(value, 2) == value:  # 10.00 is no whole number, nor 2024.10 January.
        return f"{value:.2f}"
    return f"{value:.15g}".zfill(len(form) if set(form) == {"0"} else 0)  # such as a postcode
