"""Makes one clean table of a CSV file or a workbook, and says what it did on the way."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from core.base.messages import BadInputError, Message, message
from core.tools.engines.cells import Column, bare, decimal_marks, typed
from core.tools.engines.header import find_header, titles, unique_names
from core.tools.engines.sheet_files import Grid, read_grid
from core.tools.engines.tables import Table
from core.tools.engines.totals import find_totals

MAX_TABLE_MEGABYTES = 5
FOOTNOTE = re.compile(r"[※*#(]|(?:주\d?|출처|자료|단위|sources?|notes?) ?[:)]", re.IGNORECASE)
NAMED_IN_A_NOTE = 5


class Sheet(NamedTuple):
    table: Table
    notes: Sequence[Message]  # for the user, and for the model too


def read_table(data: bytes, name: str) -> Table:
    return read_sheet(data, name).table


def read_sheet(data: bytes, name: str) -> Sheet:
    grid = read_grid(data, name)
    header, rows = _header_and_rows(grid, name)
    notes = grid.notes + ([] if header else [message("table.no_header")])
    if footnotes := _footnotes(rows):
        rows = rows[: -len(footnotes)]
        notes.append(message("table.footnotes", lines=_listed(footnotes)))
    marks = _marks(rows, grid.delimiter, name)
    columns = [
        (title, typed(cells, marks))
        for title, *cells in zip_longest(header, *rows, fillvalue="")
        if title or any(cells)  # A sheet may have a blank margin.
    ]
    names = unique_names([title for title, _ in columns])
    notes += _column_notes(dict(zip(names, (column for _, column in columns), strict=True)))
    records = list(zip(*(column.cells for _, column in columns), strict=True))
    totals, doubtful = find_totals(records)
    notes += [message("table.totals", labels=_listed([*totals.values()]))] if totals else []
    notes += [message("table.perhaps_totals", labels=_listed(doubtful))] if doubtful else []
    return Sheet(Table(names, [row for at, row in enumerate(records) if at not in totals]), notes)


def _header_and_rows(grid: Grid, name: str) -> tuple[list[str], list[list[str]]]:
    if not grid.rows:
        raise BadInputError("csv_no_rows", file=name)
    starts = (next(at for at, cell in enumerate(row) if cell) for row in grid.rows.values())
    margin = min(starts)
    lines = [row[margin:] for row in grid.rows.values()]
    place = find_header(lines)
    heading = lines[place.start : place.stop]
    header, below = titles(heading), dict(list(zip(grid.rows, lines, strict=True))[place.stop :])
    rows = {number: row for number, row in below.items() if _says_something(row, heading)}
    if not rows:
        raise BadInputError("csv_no_rows", file=name)
    width = len(header or lines[place.stop])
    for number, row in rows.items():
        if grid.delimiter and any(row[width:]):
            raise BadInputError("csv_ragged", file=name, row=number, columns=width)
    return header, list(rows.values())


def _says_something(row: list[str], heading: Sequence[list[str]]) -> bool:
    """A line of dashes or units does not, nor the header again, as in files joined end to end."""
    return not row[1:] or (row not in heading and any(cell.strip("-=$€₩%") for cell in row))


def _footnotes(rows: Sequence[Sequence[str]]) -> list[str]:
    """Lines below the table, such as its source."""
    last = max((at for at, row in enumerate(rows) if any(row[1:])), default=len(rows))
    below = [row[0] for row in rows[last + 1 :]]
    return next((below[at:] for at, line in enumerate(below) if FOOTNOTE.match(line)), [])


def _marks(rows: Sequence[Sequence[str]], delimiter: str, name: str) -> str:
    cells = dict.fromkeys(cell for row in rows for cell in row)
    if not delimiter:
        return "."
    marks = decimal_marks(cells)
    # Sheets are saved with semicolons mostly where a point parts the thousands.
    if not marks and delimiter == ";":
        for cell in cells:
            if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", bare(cell)):
                raise BadInputError("csv_ambiguous", file=name, value=cell)
    return marks or ".,"


def _column_notes(columns: dict[str, Column]) -> Iterator[Message]:
    if words := [word for column in columns.values() for word in column.blanked]:
        yield message("table.blanked", words=_listed(words))
    if spoilt := [f"{name} ({c.spoilt_by})" for name, c in columns.items() if c.spoilt_by]:
        yield message("table.kept_as_text", columns=_listed(spoilt))
    for fate in ("rewritten", "ambiguous"):
        if dated := [name for name, column in columns.items() if column.dates == fate]:
            yield message(f"table.dates_{fate}", columns=_listed(dated))


def _listed(words: Sequence[str]) -> str:
    distinct = [word[:60] for word in dict.fromkeys(words)]
    return ", ".join(distinct[:NAMED_IN_A_NOTE]) + ", …" * (len(distinct) > NAMED_IN_A_NOTE)
