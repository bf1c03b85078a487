"""`rag-lab record` makes the lessons' recordings."""

from collections.abc import Sequence
from pathlib import Path

import click

from core.base.messages import BadInputError
from core.base.texts import LANGUAGES, Language, text
from core.classroom.own_course import keep_chunks
from core.cli import terminal
from core.cli.course_option import course_option
from core.course.folder import Course
from core.course.recordings import own_recordings
from core.experiments import recorder
from core.models.settings import from_environment


@click.command()
@click.option("--scene", "scenes", metavar="NAME", multiple=True, help="Default: all of them.")
@click.option("--language", "languages", type=click.Choice(LANGUAGES), multiple=True)
@click.option(
    "--into",
    type=click.Path(file_okay=False, path_type=Path),
    help="Default: recordings/ in the course's folder, or else in the data folder.",
)
@click.option("--again", is_flag=True, help="Also make those that are current.")
@course_option
def record(
    scenes: Sequence[str],
    languages: Sequence[Language],
    into: Path | None,
    again: bool,
    course: Course,
) -> int:
    """Record the lessons' runs with the configured model."""
    settings, folder = from_environment(), into or own_recordings(course)
    languages = course.languages_for(languages or LANGUAGES)
    if lacking := [scene for scene in scenes if scene not in recorder.scenes(course)]:
        raise BadInputError(
            "course_not_taught", name=lacking[0], names=", ".join(recorder.scenes(course))
        )
    if course.keeps_recordings and not into:
        keep_chunks(course, terminal.status)
    experiments, is_whole = recorder.experiments_of(course, languages, scenes), True
    for batch, new in recorder.record(experiments, settings, folder, terminal.status, again=again):
        each, is_whole = batch.experiment, is_whole and not batch.missing()
        made = text("record.made", terminal.language(), new=new, total=len(each.run_keys()))
        terminal.status.clear()
        terminal.show(f"{recorder.scene_of(each)} ({each.language}): {made}")
    return int(not is_whole)
