"""Finds the column names of a sheet: below a title, over several rows, or nowhere."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from core.tools.engines.cells import kind

Row = Sequence[str]
LOOKED_AT = 60  # rows from the top
MOST_HEADER_ROWS = 3
PERIOD = re.compile(r"(?:19|20)\d\d(?:\.?[01]?\d)?")  # 2024, 2024.03 and 202403 often name columns.
UNIT_LINE = re.compile(r"단위|\bunits?\b ?:", re.IGNORECASE)


def find_header(rows: Sequence[Row]) -> range:
    """Which rows it takes. The data begins where it ends, and an empty range is no header."""
    top = rows[:LOOKED_AT]
    usual = Counter(count for count in map(_filled, top) if count > 1).most_common(1)
    width = usual[0][0] if usual else 1
    first = next((at for at in range(len(top)) if not _is_title(top[at:], width)), 0)
    if _is_data(top[first], top[first + 1 :]):
        return range(first, first)
    header = range(first, first + 1)
    while len(header) < MOST_HEADER_ROWS and header.start and _heads(top, header):
        header = range(header.start - 1, header.stop)
    while len(header) < MOST_HEADER_ROWS and _goes_on(top[header.stop - 1 :]):
        header = range(header.start, header.stop + 1)
    return header


def titles(header: Sequence[Row]) -> list[str]:
    """A merged cell is saved as its text and then blanks. It heads each column below it."""
    columns: list[list[str]] = []
    for cells in map(list, zip_longest(*header, fillvalue="")):
        merged = next((at for at, cell in enumerate(cells) if cell), 0)
        if columns and any(columns[-1][merged:]):
            cells[:merged] = columns[-1][:merged]
        columns.append(cells)
    return ["_".join(dict.fromkeys(filter(None, cells))) for cells in columns]


def unique_names(titles: Sequence[str]) -> list[str]:
    names: dict[str, str] = {}
    for number, title in enumerate(titles, start=1):
        name = " ".join(title.split()) or f"column_{number}"
        while name.lower() in names:
            name += f"_{number}"
        names[name.lower()] = name
    return list(names.values())


def _is_title(rows: Sequence[Row], width: int) -> bool:
    """A title fills far fewer cells than a row of data, or than the names below it."""
    row, below = rows[0], rows[1] if rows[1:] else ()
    if _end(below) > _end(row) and not {"number", "date"} & set(map(kind, below)):
        return True
    if _filled(row) < width and UNIT_LINE.search(" ".join(row)):
        return True
    heads_an_index = not row[0] and _end(row) == _end(below) and _filled(row) == width - 1
    return _filled(row) * 2 <= width and not heads_an_index


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    """It has numbers or dates just where the rows below have them."""
    kinds = _figure_columns(below)
    cells = {at: row[at] for at in kinds if at < len(row) and kind(row[at]) != "missing"}
    if not cells or any(kind(cell) != kinds[at] for at, cell in cells.items()):
        return False
    counts = [int(cell) for cell in cells.values() if cell.isdecimal()]
    counts_up = len(counts) == len(cells) > 2 and all(b == a + 1 for a, b in pairwise(counts))
    has_periods = _are_periods(row, [*cells]) and not _are_periods(below[0], [*cells])
    return not (counts_up or has_periods or (not row[0] and below[0][0]))


def _heads(rows: Sequence[Row], header: range) -> bool:
    """Whether the row above groups these names, which are not enough by themselves."""
    above, names = rows[header.start - 1], titles(rows[header.start : header.stop])
    names = names[: _end(names)]
    spans = any(above[1:]) and not UNIT_LINE.search(" ".join(above))
    data = rows[header.stop] if rows[header.stop :] else ()
    lacks_one = any(a and b and not name for a, name, b in zip(above, names, data, strict=False))
    return spans and (lacks_one or len(set(names) - {""}) < _filled(names))


def _goes_on(rows: Sequence[Row]) -> bool:
    """Whether the second of these rows has names where all below it have figures."""
    if len(rows) < 3:
        return False
    above, row, *below = rows
    places = [at for at in _figure_columns(below) if at < len(row) and row[at]]
    is_merged = not row[0] or row[0] == above[0]
    if not places or _are_periods(row, places):
        return bool(places) and is_merged and not _are_periods(below[0], places)
    names = list(above[: _end(row)])[1:]
    is_grouped = "" in names or len(set(names)) < len(names)
    are_units = all(row[at].startswith(("(", "[")) for at in places)
    return (is_merged or is_grouped or are_units) and all(kind(row[at]) == "text" for at in places)


def _figure_columns(rows: Sequence[Row]) -> dict[int, str]:
    """Those that hold mostly numbers, or mostly dates."""
    columns = zip_longest(*rows, fillvalue="")
    counts = (Counter(k for k in map(kind, cells) if k != "missing") for cells in columns)
    usual = {at: count.most_common(1)[0][0] for at, count in enumerate(counts) if count}
    return {at: each for at, each in usual.items() if each != "text"}


def _are_periods(row: Row, places: Sequence[int]) -> bool:
    return all(at < len(row) and PERIOD.fullmatch(row[at]) for at in places)


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _end(row: Row) -> int:
    return max((at + 1 for at, cell in enumerate(row) if cell), default=0)
