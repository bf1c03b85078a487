"""The course that this process serves: ours, or the one that an instructor gave.

Pages ask for it here, and hand it on. Experiments and recordings get their course as an argument.
"""

import os
from pathlib import Path

from core.base.messages import BadInputError
from core.base.texts import LANGUAGES, catalogue
from core.course.archive import MAX_FILES, MAX_MEGABYTES, unpack
from core.course.course_file import FILE
from core.course.folder import SHIPPED_COURSE, Course, read_course, shipped

VARIABLE = "RAG_LAB_COURSE"

_taught: list[Course] = []  # at most one


def course() -> Course:
    """The one that was last given to `teach`. Before that, the variable's, or else ours."""
    if not _taught and (path := os.environ.get(VARIABLE, "").strip()):
        teach(load(Path(path)))
    return _taught[0] if _taught else shipped()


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
    return shipped() if path.resolve() == SHIPPED_COURSE else read_course(path)


def teach(chosen: Course) -> None:
    """For every visitor, until the process ends."""
    _taught[:] = [chosen]


def sentence_key(key: str) -> str:
    """A lesson's sentence that speaks of our material has a stand-in, in [any_course]."""
    stand_in = f"any_course.{key}"
    is_about_another = not course().has_every_lesson and stand_in in catalogue(LANGUAGES[0])
    return stand_in if is_about_another else key
