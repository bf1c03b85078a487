"""Reads a column's cells as numbers or dates, where that leaves each with its meaning."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from core.tools.engines.tables import Cell

# By the decimal mark. A leading zero or over 15 digits make an id, which stays text.
DIGITS = {
    mark: rf"(?:0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:[{group} '\u2019]\d{{3}}){{1,4}}"
    rf"|(?=[{mark}]\d))(?:[{mark}]\d{{1,40}}(?:[eE][-+]?\d\d?)?|[eE][-+]\d\d)?"
    for mark, group in (".,", ",.")
}
CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₩]|(?:USD|EUR|KRW|JPY|GBP)) ?"
UNIT = r"[%$€£¥₩]|°?[^\W\d_]{1,10}(?:[ /][^\W\d_]{1,2})?|k?m[23]"
LABEL = r"(?:년도?|월|분기|호선?|층|학년|반|번|동|가|(?<! )[A-H])$"  # 2호선 and 5G are names.
AMOUNTS = {
    mark: re.compile(rf"([-+]?)({CURRENCY})?([-+]?)({digits}) ?(?!{LABEL})({UNIT})?")
    for mark, digits in DIGITS.items()
}
# People often leave these out. A bare 900 among "1.2K" or "3만원" could be on any scale.
OPTIONAL_UNIT = re.compile(rf"{CURRENCY}|[%원명개건]|")
MISSING = re.compile(
    r"\W*|null|none|nan|n[/.]?a\.?|x|tb[ad]|#[\w/]+[!?]?|(?:해당 ?)?없음|미정|미상", re.IGNORECASE
)
YEAR_AND_MONTH = re.compile(r"(?:19|20)\d\d\.(?:0?[1-9]|1[0-2])|[12]\d\.(?:0[1-9]|1[0-2])")
DATE = re.compile(r"\d{1,4}(?:[-./:년월] ?\d{1,2}){1,2}(?:\d\d)?[.일월]?(?:[ T(].*)?")
TIME = re.compile(r"[ T](오전 |오후 )?(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?([AP]M)?$", re.IGNORECASE)
UNSORTED = re.compile(r"(?!\d{4}-\d\d|\d\d:)(?:\d\d|\d\D\d+\D\d\d|\d:\d\d)")  # unlike 1.2.3 and 3-1
ORDERS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%b %d %Y", "%d %B %Y", "%B %d %Y")


class Column(NamedTuple):
    cells: Sequence[Cell]
    notes: dict[str, str]  # by a key of [table] in files.toml, the values that it is about


def typed(cells: Sequence[str], mark: str) -> Column:
    """A word among numbers, such as "closed", stands for no value. "B1" among them is a name."""
    given = [cell for cell in dict.fromkeys(cells) if not MISSING.fullmatch(cell)]
    amounts = {cell: found for cell in given if (found := amount(cell, mark))}
    others = dict.fromkeys(cell for cell in given if cell not in amounts)
    as_text = [cell or None for cell in cells]
    if sum(cell in amounts for cell in cells) <= sum(cell in others for cell in cells):
        return _dates(cells, given) or Column(as_text, {})
    units = {unit: cell for cell, (_, unit) in amounts.items()}
    if len(units.keys() - {""}) > 1 or ("" in units and not OPTIONAL_UNIT.fullmatch(max(units))):
        return Column(as_text, {"mixed_units": ", ".join([*units.values()][:3])})
    if name := next((cell for cell in given if _is_no_number(cell, amounts)), ""):
        return Column(as_text, {} if name.isdecimal() else {"kept_as_text": name})
    notes = {"unit": max(units), "blanked": ", ".join([*others][:3])}
    numbers = [amounts[cell][0] if cell in amounts else None for cell in cells]
    return Column(numbers, {key: values for key, values in notes.items() if values})


def _is_no_number(cell: str, amounts: Collection[str]) -> bool:
    """As a number, October's 2024.10 would be January's 2024.1."""
    if cell not in amounts:
        return bool(re.search(r"\d", cell))
    is_tenth = cell.endswith(".10")
    return is_tenth and (cell[:-1] in amounts or all(map(YEAR_AND_MONTH.fullmatch, amounts)))


def amount(cell: str, mark: str) -> tuple[int | float, str] | None:
    """The number and its unit. Accountants put a loss in brackets, and CP949 has \\ for ₩."""
    cell = unicodedata.normalize("NFKC", cell).replace("\u2212", "-").replace("\\", "₩")
    if not (parts := AMOUNTS[mark].fullmatch(re.sub(r"^([^\w(]*)\((.*)\)$", r"-\1\2", cell))):
        return None
    sign, currency, later_sign, digits, unit = parts.groups("")
    plain = "-" * ("-" in sign + later_sign) + re.sub(rf"[^-\deE{mark}]", "", digits)
    number = int(plain) if plain.lstrip("-").isdecimal() else float(plain.replace(",", "."))
    return number, f"{currency.strip()}{unit}".replace("₩", "원")


def decimal_mark(cells: Iterable[str]) -> str | None:
    """1,200 and 1.200 can be read both ways; a cell such as 2,5 settles it."""
    lead = sum(bool(amount(c, ".")) - bool(amount(c, ",")) for c in cells if "." in c or "," in c)
    return None if not lead else "." if lead > 0 else ","


def kind(cell: str) -> str:
    """Empty for a word. A unit is part of it, since "0세" may head a column of plain numbers."""
    if found := amount(cell, ".") or amount(cell, ","):
        return "number" if OPTIONAL_UNIT.fullmatch(found[1]) else found[1]
    return "date" if DATE.fullmatch(cell) else ""


def _dates(cells: Sequence[str], given: Sequence[str]) -> Column | None:
    """SQLite compares dates as text, so 3/15 is after 11/2. For 1/2/2024 there are two readings."""
    readings = []
    for order in ORDERS:
        with suppress(ValueError):
            if (reading := {cell: _sortable(cell, order) for cell in given}) not in readings:
                readings.append(reading)
    if len(readings) == 1 and given:
        changed = next((cell for cell, day in readings[0].items() if cell != day), "")
        return Column(
            [*map(readings[0].get, cells)], {"dates_rewritten": changed} if changed else {}
        )
    dates = [*filter(DATE.fullmatch, given)]
    unsorted = [*filter(UNSORTED.match, dates)]
    if readings[1:] or (unsorted and len(dates) * 2 > len(given)):
        return Column([cell or None for cell in cells], {"dates_ambiguous": (unsorted or given)[0]})
    return None


def _sortable(cell: str, order: str) -> str:
    time = TIME.search(cell)
    parts = re.sub(r"[-./, 년월일]+", " ", cell[: time.start()] if time else cell)
    day = str(datetime.strptime(parts.strip(), order).date())
    if not time:
        return day
    half, hour = (time[1] or time[4] or "").strip().upper(), int(time[2])
    return f"{day} {hour % 12 + 12 * (half in ('오후', 'PM')) if half else hour:02}{time[3]}"
