"""Finds the rows of a sheet that total or average others. Left in, they would spoil every sum."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate

from core.tools.engines.cells import Column

AVERAGE = re.compile(r"평 *균|\b(?:average|avg)\b|\bmean\W*$", re.IGNORECASE)
# As in "East Total", "서울소계" and "합  계". 기계 and "Totally" are no such labels.
LABEL = re.compile(
    rf"{AVERAGE.pattern}|(?:[합총소누] *계|총 *합|\b(?:(?:sub|grand)?totals?|계|sum|overall))\b"
    r"|^\W*(?:전 *체|전 *국|합 *산|총 *(?:액|원|금액|매출|인원|수량)|all)\W*$",
    re.IGNORECASE,
)
NEAREST = 30  # The rows that a total covers reach to one of this many other totals, or to an end.


def find_totals(labels: dict[int, str], columns: Sequence[Column]) -> set[int]:
    """Of the labelled rows, by their places, those whose numbers bear the label out."""
    figures = []
    for column, _ in columns:
        numbers = {at: cell for at, cell in enumerate(column) if isinstance(cell, int | float)}
        parts = [None if at in labels else numbers.get(at) for at in range(len(column))]
        sums = [0, *accumulate(part or 0 for part in parts)]
        figures.append((numbers, sums, [0, *accumulate(part is not None for part in parts)]))

    def add_up(rows: list[int], start: int, stop: int) -> bool:
        found = [
            (own, sums[stop] - sums[start], counts[stop] - counts[start])
            for numbers, sums, counts in figures
            if (own := sum(numbers.get(at, 0) for at in rows))
        ]
        return _bear_out(found, is_average=bool(AVERAGE.search(labels[rows[0]])))

    edges, totals, alike = [0, *labels, -1], set(), defaultdict(list)
    for number, (at, label) in enumerate(labels.items(), start=1):
        above = ((edge, at) for edge in reversed(edges[max(number - NEAREST, 0) : number]))
        below = ((at, edge) for edge in edges[number + 1 : number + NEAREST])
        if any(add_up([at], *span) for span in ((0, -1), *above, *below)):
            totals.add(at)
        alike[label].append(at)
    # Rows such as 전국 for men and 전국 for women total the rest between them.
    totals.update(*(rows for rows in alike.values() if add_up(rows, 0, -1)))
    # "Average" is a grade too. Then its rows have names of their own, or are means only by chance.
    names = Counter[object](c for column in columns for c in column.cells if isinstance(c, str))
    for label, rows in alike.items():
        others = {column.cells[at] for column in columns for at in rows} - {label}
        if AVERAGE.search(label) and (set(rows) - totals or 1 in map(names.get, others)):
            totals.difference_update(rows)
    return totals


def _bear_out(figures: Sequence[tuple[float, float, int]], *, is_average: bool) -> bool:
    """Each is a row's own number, and the sum and count of others. Any may have been rounded."""
    if not is_average and any(n > 1 and math.isclose(a, b, rel_tol=0.005) for a, b, n in figures):
        return True
    # A year equals the mean of its column too, so here one column is not enough.
    means = [(own, total / n) for own, total, n in figures if n == 1 or (n and is_average)]
    agree = (
        abs(own - mean) <= 0.51 / 10 ** len(f"{own:.9g}".partition(".")[2]) for own, mean in means
    )
    return sum(agree) * 2 > len(figures)
