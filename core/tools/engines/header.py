"""Finds the column names of a sheet: below a title, over several rows, or nowhere."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from statistics import mode

from core.tools.engines.cells import MISSING, kind

Row = Sequence[str]
LOOKED_AT, MOST_HEADER_ROWS = 60, 3
PERIOD = re.compile(r"(?:19|20)\d\d(?:\.?[01]?\d)?")  # 2024, 2024.03 and 202403 often name columns.
UNIT_LINE = re.compile(r"단위|\bunits?\b ?:", re.IGNORECASE)


def find_header(rows: Sequence[Row]) -> range:
    """Which rows it takes. The data begins where it ends, and an empty range is no header."""
    top = rows[:LOOKED_AT]
    width = mode([count for count in map(_filled, top) if count > 1] or [1])
    start = next((at for at in range(len(top)) if not _is_title(top[at:], width)), 0)
    is_numbered = "|1|2|3|" in "|".join(["", *top[start], ""])
    if (
        _heads(top[start:]) == {"figure"}
        and not is_numbered
        and (top[start][0] or not top[start + 1][0])
    ):
        return range(start, start)
    stop = start + 1
    while stop - start < MOST_HEADER_ROWS:
        names = titles(top[start:stop])[: max(map(_end, top[start : stop + 1]))]
        are_enough = len(set(names[1:]) - {""}) == len(names[1:])
        above = top[start - 1] if start else ()
        if not are_enough and any(above[1:]) and not UNIT_LINE.search(" ".join(above)):
            start -= 1
        elif _heads(top[stop:]) == {"name"} and (
            not are_enough or top[stop][0] in ("", top[start][0])
        ):
            stop += 1
        else:
            break
    return range(start, stop)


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
    if _filled(row) < width and UNIT_LINE.search(" ".join(row)):
        return True
    if any(below[_end(row) :]) and not any(map(kind, below)):
        return True
    heads_an_index = not row[0] and _end(row) == _end(below) and _filled(row) == width - 1
    return _filled(row) * 2 <= width and not heads_an_index


def _heads(rows: Sequence[Row]) -> set[str]:
    """What the first row has above the columns of numbers or dates."""
    heads = set()
    for head, *cells in zip_longest(*rows, fillvalue=""):
        given = [cell for cell in cells if not MISSING.fullmatch(cell)]
        if given and not MISSING.fullmatch(head) and (usual := mode(map(kind, given))):
            is_period = PERIOD.fullmatch(head) and not PERIOD.fullmatch(given[0])
            heads.add("name" if is_period or kind(head) != usual else "figure")
    return heads


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _end(row: Row) -> int:
    return max((at + 1 for at, cell in enumerate(row) if cell), default=0)
