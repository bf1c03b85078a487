"""The lessons and their screens, in order, from assets/curriculum.toml."""

import tomllib
from functools import cache

from core.base.paths import ASSETS
from core.runs.events import Record


class Lesson(Record):
    page: str  # its script in pages/
    url: str
    section: str = ""  # of the navigation
    texts: str  # the table that holds its sentences
    screens: tuple[str, ...] = ()
    results: tuple[str, ...] = ()  # the screens that give a result away


@cache
def lessons() -> dict[str, Lesson]:
    """By page."""
    table = tomllib.loads((ASSETS / "curriculum.toml").read_text(encoding="utf-8"))
    return {page: Lesson(page=page, **row) for page, row in table["lesson"].items()}
