"""Which screens a visitor has been through, and where they left off."""

from core.course.curriculum import Lesson, Place, lessons, route
from ui.session.visitor import visitor


def note_move(left: Place, reached: Place) -> None:
    """A screen is done once it is left. Nothing is stored for a look at the first two."""
    if left == route()[0]:
        return
    progress = visitor().kept("route")
    progress[_name(left)] = True
    progress["last"] = left if reached == route()[0] else reached


def is_done(place: Place) -> bool:
    progress = visitor().kept("route")
    if place == route()[0]:
        return bool(progress)
    names = (place.screen, *lessons()[place.page].merged.get(place.screen, ()))
    return any(_name(Place(place.page, name)) in progress for name in names)


def has_finished(lesson: Lesson) -> bool:
    return all(map(is_done, lesson.places))


def left_off() -> Place | None:
    """None also if that lesson is no longer in the course."""
    page, screen = visitor().kept("route").get("last", ["", ""])
    return lessons()[page].place_named(screen) if page in lessons() else None


def _name(place: Place) -> str:
    return "/".join(place)
