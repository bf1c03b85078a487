"""Makes one clean table of a CSV file or a workbook, and says what it did on the way."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from core.base.messages import BadInputError, Message, message
from core.tools.engines.cells import amount, decimal_mark, typed
from core.tools.engines.header import Row, find_header, titles, unique_names
from core.tools.engines.sheet_files import Grid, read_grid
from core.tools.engines.tables import Table
from core.tools.engines.totals import LABEL, find_totals

MAX_TABLE_MEGABYTES = 5
FOOTNOTE = re.compile(r"[※*#(]|(?:주\d?|출처|자료|단위|sources?|notes?) ?[:)]", re.IGNORECASE)
NAMED_IN_A_NOTE = 5


class Sheet(NamedTuple):
    table: Table
    notes: Sequence[Message]  # for the user, and for the model too


def read_sheet(data: bytes, name: str) -> Sheet:
    grid = read_grid(data, name)
    header, rows = _header_and_rows(grid, name)
    notes = defaultdict(list, grid.notes if header else grid.notes | {"no_header": [""]})
    last = max((at for at, row in enumerate(rows) if any(row[1:])), default=len(rows))
    if below := next((at for at in range(last + 1, len(rows)) if FOOTNOTE.match(rows[at][0])), 0):
        notes["footnotes"], rows = [row[0] for row in rows[below:]], rows[:below]
    mark = _decimal_mark(rows, grid.delimiter, name)
    # A sheet may have a blank margin.
    written = [column for column in zip_longest(header, *rows, fillvalue="") if any(column)]
    columns = [typed(column[1:], mark) for column in written]

    labels = {
        at: cell
        for at, row in enumerate(rows)
        for cell in row[3::-1]
        if len(cell) < 40 and LABEL.search(cell)
    }
    totals = find_totals(labels, columns) if labels else set()
    for at, label in labels.items():
        notes["totals" if at in totals else "perhaps_totals"].append(label)
    if totals:  # Their labels and decimals say nothing of a column's type.
        kept = ([cell for at, cell in enumerate(c[1:]) if at not in totals] for c in written)
        columns = [typed(cells, mark) for cells in kept]
    elif not labels and len(rows) > 3:  # A city equals its districts, but so may rent and the rest.
        ends = (at for at in (0, len(rows) - 1) if find_totals({at: ""}, columns))
        notes["equals_the_rest"] += [next(filter(None, rows[at])) for at in ends]

    names = unique_names([column[0] for column in written])
    for title, column in zip(names, columns, strict=True):
        for key, values in column.notes.items():
            notes[key].append(f"{title} ({values})")
    table = Table(names, list(zip(*(column.cells for column in columns), strict=True)))
    return Sheet(
        table, [message(f"table.{k}", what=_listed(what)) for k, what in notes.items() if what]
    )


def _header_and_rows(grid: Grid, name: str) -> tuple[list[str], list[Row]]:
    margin = min((row.index(next(filter(None, row))) for row in grid.rows.values()), default=0)
    lines = [row[margin:] for row in grid.rows.values()]
    place = find_header(lines) if lines else range(0)
    heading = lines[place.start : place.stop]
    header, rows = titles(heading), list[Row]()
    for number, row in list(zip(grid.rows, lines, strict=True))[place.stop :]:
        if grid.delimiter and any(row[(width := len(header or lines[place.stop])) :]):
            raise BadInputError("csv_ragged", file=name, row=number, columns=width)
        # A line of dashes or units is no data, nor the header again, as in files joined end to end.
        if len(header) < 2 or (row not in heading and any(cell.strip("-=$€₩%") for cell in row)):
            rows.append(row)
    if not rows:
        raise BadInputError("csv_no_rows", file=name)
    return header, rows


def _decimal_mark(rows: Sequence[Row], delimiter: str, name: str) -> str:
    cells = dict.fromkeys(cell for row in rows for cell in row)
    mark = decimal_mark(cells) if delimiter else "."
    # Sheets are saved with semicolons mostly where a point parts the thousands.
    if not mark and delimiter == ";":
        for cell in cells:
            if "." in cell and amount(cell, ","):
                raise BadInputError("csv_ambiguous", file=name, value=cell)
    return mark or "."


def _listed(words: Sequence[str]) -> str:
    distinct = [word[:80] for word in dict.fromkeys(words)]
    return ", ".join(distinct[:NAMED_IN_A_NOTE]) + ", …" * (len(distinct) > NAMED_IN_A_NOTE)
