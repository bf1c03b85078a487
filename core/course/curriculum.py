"""The lessons, their screens and the short route through them, from assets/curriculum.toml."""

import tomllib
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from core.base.paths import ASSETS
from core.runs.events import Record


class Place(NamedTuple):
    page: str
    screen: str = ""  # A page with one screen gives it no name.


class Lesson(Record):
    page: str  # its script in pages/
    url: str
    section: str  # of the menu
    texts: str  # the table that holds its sentences
    screens: tuple[str, ...] = ()
    results: tuple[str, ...] = ()  # the screens that give a result away
    deeper: tuple[str, ...] = ()  # the screens that the route passes by

    @property
    def places(self) -> list[Place]:
        return [Place(self.page, screen) for screen in self.screens or ("",)]

    @property
    def main_places(self) -> list[Place]:
        return [place for place in self.places if place.screen not in self.deeper]


@cache
def lessons() -> dict[str, Lesson]:
    """By page."""
    table = tomllib.loads((ASSETS / "curriculum.toml").read_text(encoding="utf-8"))
    return {page: Lesson(page=page, **row) for page, row in table["lesson"].items()}


@cache
def route() -> tuple[Place, ...]:
    """The chapter in 20 minutes."""
    on_route = (lesson for lesson in lessons().values() if lesson.section == "route")
    return tuple(place for lesson in on_route for place in lesson.main_places)


def place_after(place: Place, course: Iterable[Lesson], *, by_route: bool = True) -> Place:
    """The route's next screen. Off the route it is the course's next, and then its first again."""
    if by_route and place in route()[:-1]:
        return route()[route().index(place) + 1]
    places = [each for lesson in course for each in lesson.places]
    return places[(places.index(place) + 1) % len(places)]
