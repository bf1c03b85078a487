"""Finds the rows of a sheet that add up the others. Left in, they would double every sum."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence

from core.tools.engines.tables import Cell

Row = Sequence[Cell]
TOTAL = re.compile(r"합계|총계|총합계?|소계|(?:grand|sub-?)?totals?")
PERHAPS_TOTAL = re.compile(rf"{TOTAL.pattern}|계|전체|전국|누계|all|sum|overall")
# An unnamed row, such as a city above its districts, must be the sum beyond chance.
FEWEST_PARTS, SMALLEST_SUM = 4, 1000


def find_totals(rows: Sequence[Row]) -> tuple[dict[int, str], list[str]]:
    """The label of each total row by its place, and labels that look like one but do not add up."""
    labelled: dict[str, list[int]] = defaultdict(list)
    for at, row in enumerate(rows):
        if label := _label(row):
            labelled[label].append(at)
    taken = {at for places in labelled.values() for at in places}
    parts = [row for at, row in enumerate(rows) if at not in taken]
    if not parts:
        return {}, []
    sums, ends = _sums(parts), {0, len(rows) - 1}
    totals: dict[int, str] = {}
    doubtful = []
    for label, places in labelled.items():
        is_named = TOTAL.fullmatch(label.lower())
        own = _sums([rows[at] for at in places])
        # Each part may have been rounded.
        adds_up = any(
            a and math.isclose(a, b, rel_tol=0.005) for a, b in zip(own, sums, strict=True)
        )
        if (adds_up and len(parts) > len(places)) or (is_named and ends.issuperset(places)):
            totals |= dict.fromkeys(places, label)
        elif is_named or len(places) > 1:
            doubtful.append(label)
    if not labelled and len(rows) > FEWEST_PARTS:
        totals = {at: _name(rows[at]) for at in ends if _is_half(rows[at], sums)}
    return totals, doubtful


def _label(row: Row) -> str:
    """Letters are often spread out, as in "합  계"."""
    words = (cell.replace(" ", "").strip("[]<>():") for cell in row[:4] if isinstance(cell, str))
    return next((word for word in words if PERHAPS_TOTAL.fullmatch(word.lower())), "")


def _is_half(row: Row, sums: Sequence[float]) -> bool:
    """Half of a sum that includes it is the sum of the others."""
    large = [(a, b) for a, b in zip(_sums([row]), sums, strict=True) if a >= SMALLEST_SUM]
    return sum(math.isclose(2 * a, b) for a, b in large) * 2 >= len(large) > 0


def _sums(rows: Sequence[Row]) -> list[float]:
    columns = ((row[at] for row in rows) for at in range(len(rows[0])))
    return [sum(cell for cell in cells if isinstance(cell, int | float)) for cells in columns]


def _name(row: Row) -> str:
    return str(next((cell for cell in row if cell is not None), ""))[:40]
