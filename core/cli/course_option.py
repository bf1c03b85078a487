"""`--course`, which `serve`, `ask`, `experiment` and `record` share."""

from pathlib import Path

import click


def open_course(path: str | None) -> None:
    if path and path.strip():
        # Only who has a course waits for these imports.
        from core.classroom import own_course
        from core.course.current import load

        own_course.teach(load(Path(path.strip())))


course_option = click.option(
    "--course",
    envvar="RAG_LAB_COURSE",
    metavar="FOLDER",
    callback=lambda _context, _option, path: open_course(path),
    expose_value=False,
    help="Your own documents and questions: a folder with a course.toml, or a saved .zip.",
)
