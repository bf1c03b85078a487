"""`rag-lab experiment` measures one of the chapter's claims."""

from dataclasses import replace
from pathlib import Path

import click

from core.base.messages import BadInputError, LabError, message
from core.base.paths import write_whole
from core.base.texts import LANGUAGES, Language
from core.cli import terminal
from core.cli.course_option import course_option
from core.cli.options import has_embedder, json_flag
from core.course.folder import Course
from core.course.recordings import damaged
from core.experiments import summary
from core.experiments.batch import Batch
from core.experiments.catalogue import EXPERIMENTS, experiment_named
from core.experiments.claims.descriptions import vague_and_precise
from core.experiments.design import Experiment
from core.experiments.matching import recorded, recorded_models
from core.experiments.results import Results
from core.models.settings import from_environment


@click.command()
@click.argument("name", type=click.Choice(list(EXPERIMENTS)))
@click.option("--live", is_flag=True, help="Run it on the configured model, not from recordings.")
@click.option("--recorded", "model", metavar="MODEL", help="Whose recordings, if several have.")
@click.option("--language", type=click.Choice(LANGUAGES), default="en", help="Of the questions.")
@click.option(
    "--csv",
    "sheet",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Also write a row for each question and condition.",
)
@course_option
@json_flag
def experiment(
    name: str,
    live: bool,
    language: Language,
    sheet: Path | None,
    course: Course,
    as_json: bool,
    model: str | None,
) -> int:
    """Measure one of the chapter's claims."""
    if sheet and not sheet.parent.is_dir():  # Found out later, it would cost the whole batch.
        raise BadInputError("no_folder", folder=sheet.parent)
    if live and model:
        raise click.UsageError("Give --live or --recorded, not both.")
    chosen, complete = experiment_named(name, language, course), True
    if live:
        settings, batch = from_environment(), Batch(chosen)
        settings.check()
        low, high = batch.calls(settings)
        calls = message("batch.calls" if low == high else "batch.calls_range", low=low, high=high)
        terminal.warn(calls.say(terminal.language()))
        if name in ("plain-vs-agent", "tool-count") and not has_embedder(settings, chosen.language):
            settings = replace(settings, embeddings="")
        complete, results = terminal.watch_batch(batch, settings), batch.results()
    else:
        results = _from_recordings(name, chosen, model)
    if as_json:
        terminal.show_json(summary.as_json(name, results))
    else:
        terminal.show(summary.as_table(results, terminal.language()))
    if sheet:
        write_whole(sheet, results.to_csv())
    return int(not complete)


def _from_recordings(name: str, chosen: Experiment, model: str | None) -> Results:
    models = recorded_models(chosen)
    for file in sorted(damaged):
        terminal.warn(message("record.damaged", file=file).say(terminal.language()))
    if model is not None and model not in models:  # Its set may be an earlier release's.
        model = next((each for each in models if each.startswith(f"{model} (")), model)
    if model is not None and model not in models:
        if name == "descriptions":  # A slow model may have recorded the chapter's pair alone.
            chosen = vague_and_precise(chosen.language, chosen.course)
            models = recorded_models(chosen)
        if model not in models:
            raise BadInputError("unknown_recorded", model=model, models=", ".join(models) or "-")
    if not models:
        raise LabError("not_recorded", name=name, language=chosen.language)
    return recorded(chosen, model)
