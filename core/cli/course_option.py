"""`--course`, which `serve`, `ask`, `experiment` and `record` share."""

from pathlib import Path

import click

from core.course.current import load
from core.course.folder import Course, shipped


def open_course(path: str | None) -> Course:
    if not (path and path.strip()):
        return shipped()
    from core.classroom import own_course  # Only who has a course waits for this import.

    own_course.teach(course := load(Path(path.strip())))
    return course


course_option = click.option(
    "--course",
    envvar="RAG_LAB_COURSE",
    metavar="FOLDER",
    callback=lambda _context, _option, path: open_course(path),
    help="Your own documents and questions: a folder with a course.toml, or a saved .zip.",
)
