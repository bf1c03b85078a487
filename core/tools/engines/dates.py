"""Writes a column of dates as 2024-03-05. SQLite compares dates as text, so 3/15 is after 11/2."""

import re
from collections.abc import Iterable
from datetime import datetime

# A cell's parts are joined by spaces before it is read. A year of two digits is left alone.
ORDERS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%b %d %Y", "%d %B %Y", "%B %d %Y")
BETWEEN_PARTS = re.compile(r"[-./, 년월일]+")


def date_readings(cells: Iterable[str]) -> list[dict[str, str]]:
    """Each way to read all of these cells as dates. For 1/2/2024 alone there are two."""
    parts = {cell: BETWEEN_PARTS.sub(" ", cell).strip() for cell in cells}
    readings = []
    for order in ORDERS:
        try:
            days = {cell: datetime.strptime(part, order).date() for cell, part in parts.items()}
        except ValueError:
            continue
        if days and (reading := {cell: str(day) for cell, day in days.items()}) not in readings:
            readings.append(reading)
    return readings
