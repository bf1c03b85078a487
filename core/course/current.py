"""Which course is being taught: ours, or the one that RAG_LAB_COURSE names.

Some lessons, such as Break it, are built on our material and keep it. So a question's id, and not
the current course, says whose sources and recordings it has.
"""

import os
from functools import cache
from pathlib import Path

from core.base.messages import BadInputError
from core.base.texts import LANGUAGES, catalogue
from core.course.archive import MAX_FILES, MAX_MEGABYTES, unpack
from core.course.course_file import FILE
from core.course.folder import SHIPPED_COURSE, Course, read_course

VARIABLE = "RAG_LAB_COURSE"

# By the variable's value. A course that was taught earlier stays, for the runs that still use it.
_by_path: dict[str, Course] = {}
_opened: list[Course] = []


@cache
def shipped() -> Course:
    return read_course(SHIPPED_COURSE)


def course() -> Course:
    path = os.environ.get(VARIABLE, "").strip()
    if path and path not in _by_path:
        _remember(path, load(Path(path)))
    return _by_path[path] if path else shipped()


def load(path: Path) -> Course:
    """From its folder, its course.toml, or the one file that it was saved as."""
    path = path.expanduser()
    if not path.exists():
        raise BadInputError("no_course", file=path)
    if path.name == FILE:
        path = path.parent
    elif path.is_file():
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise BadInputError("course_too_large", file=path, limit=MAX_MEGABYTES, files=MAX_FILES)
        path = unpack(path.read_bytes(), str(path))
    return read_course(path)


def teach(chosen: Course) -> None:
    """For every visitor, until the process ends."""
    _remember(str(chosen.folder), chosen)
    os.environ[VARIABLE] = "" if chosen.is_shipped else str(chosen.folder)


def opened() -> tuple[Course, ...]:
    """The current course first, and ours last."""
    return tuple(dict.fromkeys((course(), *reversed(_opened), shipped())))


def course_of(question: str) -> Course:
    """Ours, for any question that is not an instructor's: a sum, say."""
    return next((each for each in opened() if question in each.questions), shipped())


def sentence_key(key: str) -> str:
    """A lesson's sentence that speaks of our material has a stand-in, in [any_course]."""
    stand_in = f"any_course.{key}"
    return stand_in if not course().is_shipped and stand_in in catalogue(LANGUAGES[0]) else key


def _remember(path: str, chosen: Course) -> None:
    _by_path[path] = shipped() if chosen.is_shipped else chosen
    if not (chosen.is_shipped or chosen in _opened):
        _opened.append(chosen)
