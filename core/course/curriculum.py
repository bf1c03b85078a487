"""The lessons, their screens, the short route and the teaching plans: assets/curriculum.toml."""

import tomllib
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from pydantic import Field

from core.base.paths import ASSETS
from core.course.current import course
from core.course.folder import Course
from core.course.wordings import has_material_for
from core.runs.events import Record

MAX_QUESTION_SCREENS = 5


class Place(NamedTuple):
    page: str
    screen: str = ""  # A page with one screen gives it no name.


class Lesson(Record):
    page: str  # its id, which names its script in pages/ and its table of texts
    url: str
    section: str  # of the menu
    screens: tuple[str, ...] = ()
    results: tuple[str, ...] = ()  # the screens that give a result away
    # By screen, the names of earlier screens that links and stored progress may still have.
    merged: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    right_option: str = ""  # of its check question

    # Each of these names a function under core/experiments/, which builds an experiment.
    compares: str = ""  # the two conditions that the learner predicts
    examples: tuple[str, ...] = ()  # other runs that its screens play
    experiments: dict[str, str] = Field(default_factory=dict)  # by their name in the command
    any_course: bool = False  # They run on any course, which they take as an argument.

    def place_named(self, screen: str) -> Place:
        """A name that it has never had opens its first screen."""
        found = (p for p in self.places if screen in (p.screen, *self.merged.get(p.screen, ())))
        return next(found, self.places[0])

    @property
    def places(self) -> list[Place]:
        return [Place(self.page, screen) for screen in self.screens or ("",)]


class PlannedLesson(NamedTuple):
    page: str
    minutes: int
    places: list[Place]


def lessons() -> dict[str, Lesson]:
    """By page, as the course that is being taught has them."""
    return _lessons_of(course())


@lru_cache(maxsize=4)
def _lessons_of(taught: Course) -> dict[str, Lesson]:
    return {page: _fitted(lesson, taught) for page, lesson in declared().items()}


@cache
def declared() -> dict[str, Lesson]:
    """By page, as the file has them, whatever the course."""
    return {
        page: Lesson(**{"page": page, "url": page.replace("_", "-"), **row})
        for page, row in _table()["lesson"].items()
    }


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((ASSETS / "curriculum.toml").read_text(encoding="utf-8"))


def _fitted(lesson: Lesson, taught: Course) -> Lesson:
    if lesson.page == "be_the_agent" and not taught.has_every_lesson:  # a screen for each question
        count = min(len(taught.questions_for(lesson.page)), MAX_QUESTION_SCREENS)
        return lesson.changed(screens=[f"question_{n}" for n in range(1, count + 1)])
    return lesson


def route() -> tuple[Place, ...]:
    """The chapter in 20 minutes. It passes by a lesson that the course has no material for."""
    return _route_of(course())


@lru_cache(maxsize=4)
def _route_of(taught: Course) -> tuple[Place, ...]:
    on_route = (lesson for lesson in _lessons_of(taught).values() if lesson.section == "route")
    kept = (lesson for lesson in on_route if has_material_for(lesson.page, taught))
    return tuple(place for lesson in kept for place in lesson.places)


def place_after(place: Place, among: Iterable[Lesson]) -> Place:
    """The route's next screen. Off the route it is the course's next, and then its first again."""
    if place in route()[:-1]:
        return route()[route().index(place) + 1]
    places = [each for lesson in among for each in lesson.places]
    return places[(places.index(place) + 1) % len(places)]


def plans() -> dict[str, list[PlannedLesson]]:
    """The teaching plans, by their length in minutes."""
    return {
        name: [
            _planned(lessons()[page], **row)
            for page, row in rows.items()
            if has_material_for(page, course())
        ]
        for name, rows in _table()["plan"].items()
    }


def _planned(lesson: Lesson, minutes: int, screens: Sequence[str] = ()) -> PlannedLesson:
    """An instructor's own course may lack the screens that the plan names."""
    named = [Place(lesson.page, screen) for screen in screens if screen in lesson.screens]
    return PlannedLesson(lesson.page, minutes, named or lesson.places)


def projector_path(place: Place, plan: str = "") -> list[Place]:
    """The screens that the keys go through from here: the plan's, or off the plan all of them."""
    planned = [each for lesson in plans().get(plan, ()) for each in lesson.places]
    if place in planned:
        return planned
    # No key leads from a lesson to the instructor's page, which shows what students handed in.
    teaching = lessons()[place.page].section == "teach"
    among = (lesson for lesson in lessons().values() if (lesson.section == "teach") == teaching)
    return [each for lesson in among for each in lesson.places]
