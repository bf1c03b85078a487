"""Writes CSV that a spreadsheet opens as it was meant."""

import csv
import io
from collections.abc import Iterable


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """The byte order mark makes Excel read Hangul."""
    sheet = io.StringIO()
    csv.writer(sheet).writerows([_as_text(cell) for cell in row] for row in rows)
    return sheet.getvalue().encode("utf-8-sig")


def _as_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    is_like_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_like_formula else cell
