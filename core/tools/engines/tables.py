"""Rows and columns: the fictional company's data, and a query's result as text."""

import csv
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from core.base.paths import ASSETS
from core.base.texts import Language

MAX_ROWS = 50  # in one result

Cell = str | int | float | None


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def as_text(self) -> str:
        """Each value stands beside its column's name, so that a small model cannot mix them up."""
        lines = [
            ", ".join(f"{name}: {_written(c)}" for name, c in zip(self.columns, row, strict=True))
            for row in self.rows[:MAX_ROWS]
        ]
        more = [f"(only the first {MAX_ROWS} rows)"] if len(self.rows) > MAX_ROWS else []
        return "\n".join(lines + more) or "(no rows)"


@cache
def company_table(name: str, language: Language) -> Table:
    text = (ASSETS / "company" / language / f"{name}.csv").read_text(encoding="utf-8")
    columns, *rows = csv.reader(text.splitlines())
    return Table(columns, [[int(c) if c.isdecimal() else c for c in row] for row in rows])


def _written(cell: Cell) -> str:
    return "NULL" if cell is None else f"{cell:.15g}" if isinstance(cell, float) else str(cell)
