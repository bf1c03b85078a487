"""`rag-lab record` makes the lessons' recordings."""

from collections.abc import Sequence
from pathlib import Path

import click

from core.base.texts import LANGUAGES, Language, text
from core.cli import terminal
from core.course.recordings import own_recordings
from core.experiments import recorder
from core.experiments.catalogue import to_record
from core.models.settings import from_environment
from core.running import runner


@click.command()
@click.option("--scene", "scenes", type=click.Choice(recorder.SCENES), multiple=True)
@click.option("--language", "languages", type=click.Choice(LANGUAGES), multiple=True)
@click.option(
    "--into",
    type=click.Path(file_okay=False, path_type=Path),
    help="Default: recordings/ in the data folder, which the pages prefer to the shipped ones.",
)
@click.option("--again", is_flag=True, help="Also make those that are fresh.")
@click.option("--whole-sets", is_flag=True, help="Make every question set in Korean too.")
def record(
    scenes: Sequence[str],
    languages: Sequence[Language],
    into: Path | None,
    again: bool,
    whole_sets: bool,
) -> int:
    """Record the lessons' runs with the configured model."""
    settings, folder = from_environment(), into or own_recordings()
    for take, spec in recorder.plan(settings, languages or LANGUAGES):
        if scenes and take.scene not in scenes:
            continue
        outcome = text("record.fresh", terminal.language())
        if again or not recorder.is_fresh(take, spec, folder):
            run = terminal.watch(runner.start(spec, settings), print_events=False)
            if not recorder.keep(take, run, folder):
                terminal.warn(terminal.why_it_ended(run))
                return 1
            outcome = str(run.ending)
        terminal.show(f"{take.file}: {outcome}")

    made = {take for take, _ in recorder.plan(settings, LANGUAGES)}
    for language in languages or LANGUAGES:
        for each in to_record(language, whole_sets=whole_sets):
            if scenes and each.scene not in scenes:
                continue
            stale = set(each.takes()) - made if again else ()
            batch = recorder.recording_batch(each, settings, folder, stale)
            new = batch.missing()
            if new and not terminal.watch_batch(batch, settings):
                return 1
            made |= set(new)
            counts = {"new": len(new), "total": len(each.takes())}
            terminal.show(
                f"{each.scene} ({language}): " + text("record.made", terminal.language(), **counts)
            )
    return 0
