"""Reads a sheet's cells as numbers or dates, however they are written."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from core.tools.engines.dates import date_readings
from core.tools.engines.tables import Cell

# By the decimal mark. A leading zero or over 15 digits make an id, which stays text.
NUMBERS = {
    mark: re.compile(
        rf"[-+]?(?:0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:[{group} '\u2019]\d{{3}}){{1,4}}"
        rf"|(?=[{mark}]\d))(?:[{mark}]\d+(?:[eE][-+]?\d\d?)?|[eE][-+]\d\d)?"
    )
    for mark, group in (".,", ",.")
}
CURRENCY = re.compile(r"[$€£¥₩\\원]")  # CP949 has the won sign in the backslash's place.
UNIT = re.compile(r"(?:%|명|개|건|kg|km|m2)$")
MISSING = re.compile(
    r"\W*|null|none|nan|n[/.]?a\.?|x|tb[ad]|#[\w/]+[!?]?|(?:해당 ?)?없음|미정|미상", re.IGNORECASE
)
DATE = re.compile(r"\d{1,4}(?:[-./:년월] ?\d{1,2}){1,2}[.일월]?(?:[ T]\d[\d:.]*)?")
LONGEST_NUMBER = 60  # characters


class Column(NamedTuple):
    cells: Sequence[Cell]
    blanked: Sequence[str] = ()  # words among numbers, which are now NULL
    spoilt_by: str = ""  # the cell that keeps a column of numbers as text
    dates: Literal["", "rewritten", "ambiguous"] = ""


def typed(cells: Sequence[str], marks: str) -> Column:
    """A word among numbers, such as "closed", stands for no value. "B1" among them is a name."""
    given = [cell for cell in dict.fromkeys(cells) if not MISSING.fullmatch(cell)]
    readings = ({c: n for c in given if (n := number(c, mark)) is not None} for mark in marks)
    numbers = max(readings, key=len)
    others = [cell for cell in given if cell not in numbers]
    as_text = [cell or None for cell in cells]
    if sum(cell in numbers for cell in cells) <= sum(map(set(others).__contains__, cells)):
        return _dates(cells, given) or Column(as_text)
    if name := next((cell for cell in others if re.search(r"\d", cell)), ""):
        return Column(as_text, spoilt_by="" if name.isdecimal() else name)
    return Column([numbers.get(cell) for cell in cells], blanked=others)


def _dates(cells: Sequence[str], given: Sequence[str]) -> Column | None:
    readings = date_readings(given)
    if len(readings) != 1:
        return Column([cell or None for cell in cells], dates="ambiguous") if readings else None
    is_rewritten = any(cell != day for cell, day in readings[0].items())
    return Column([*map(readings[0].get, cells)], dates="rewritten" if is_rewritten else "")


def number(cell: str, mark: str) -> int | float | None:
    if len(cell) > LONGEST_NUMBER or not NUMBERS[mark].fullmatch(written := bare(cell)):
        return None
    plain = re.sub(rf"[^-\deE{mark}]", "", written).replace(",", ".")
    return int(plain) if plain.lstrip("-").isdecimal() else float(plain)


def kind(cell: str) -> str:
    if MISSING.fullmatch(cell):
        return "missing"
    if any(number(cell, mark) is not None for mark in NUMBERS):
        return "number"
    return "date" if DATE.fullmatch(cell) else "text"


def bare(cell: str) -> str:
    """Without its currency or unit. Accountants write a negative number in brackets."""
    cell = CURRENCY.sub("", unicodedata.normalize("NFKC", cell)).strip().replace("\u2212", "-")
    cell = f"-{cell[1:-1].strip()}" if cell[:1] + cell[-1:] == "()" else cell
    return UNIT.sub("", cell).rstrip()


def decimal_marks(cells: Iterable[str]) -> str | None:
    """The likelier first. 1,200 and 1.200 can be read both ways; a cell such as 2,5 settles it."""
    lead = sum(
        (number(cell, ".") is not None) - (number(cell, ",") is not None)
        for cell in cells
        if "." in cell or "," in cell
    )
    return None if not lead else ".," if lead > 0 else ",."
