"""`rag-lab record` makes the lessons' recordings."""

from collections.abc import Sequence
from pathlib import Path

import click

from core.base.messages import BadInputError
from core.base.texts import LANGUAGES, Language, text
from core.classroom.own_course import keep_chunks
from core.cli import terminal
from core.cli.course_option import course_option
from core.course.current import course
from core.course.recordings import own_recordings
from core.experiments import recorder
from core.experiments.catalogue import to_record
from core.models.settings import from_environment
from core.running import runner


@click.command()
@click.option("--scene", "scenes", metavar="NAME", multiple=True, help="Default: all of them.")
@click.option("--language", "languages", type=click.Choice(LANGUAGES), multiple=True)
@click.option(
    "--into",
    type=click.Path(file_okay=False, path_type=Path),
    help="Default: recordings/ in the course's folder, or else in the data folder.",
)
@click.option("--again", is_flag=True, help="Also make those that are fresh.")
@course_option
def record(
    scenes: Sequence[str],
    languages: Sequence[Language],
    into: Path | None,
    again: bool,
) -> int:
    """Record the lessons' runs with the configured model."""
    settings, folder = from_environment(), into or own_recordings()
    languages = course().languages_for(languages or LANGUAGES)
    if lacking := [scene for scene in scenes if scene not in recorder.scenes()]:
        raise BadInputError(
            "course_not_taught", name=lacking[0], names=", ".join(recorder.scenes())
        )
    if not (into or course().is_shipped):
        keep_chunks(course(), terminal.status)
    for key, spec in recorder.plan(settings, languages):
        if scenes and key.scene not in scenes:
            continue
        outcome = text("record.fresh", terminal.language())
        if again or not recorder.is_fresh(key, spec, folder):
            run = terminal.watch(runner.start(spec, settings), print_events=False)
            if not recorder.keep(key, run, folder):
                terminal.warn(terminal.why_it_ended(run))
                return 1
            outcome = str(run.ending)
        terminal.show(f"{key.file}: {outcome}")

    made = {key for key, _ in recorder.plan(settings, LANGUAGES)}
    for language in languages:
        for each in to_record(language):
            if scenes and each.scene not in scenes:
                continue
            stale = set(each.run_keys()) - made if again else ()
            batch = recorder.recording_batch(each, settings, folder, stale)
            new = batch.missing()
            if new and not terminal.watch_batch(batch, settings):
                return 1
            made |= set(new)
            counts = {"new": len(new), "total": len(each.run_keys())}
            terminal.show(
                f"{each.scene} ({language}): " + text("record.made", terminal.language(), **counts)
            )
    return 0
