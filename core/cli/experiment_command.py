"""`rag-lab experiment` measures one of the chapter's claims."""

from dataclasses import replace
from pathlib import Path

import click

from core.base.messages import BadInputError, LabError, message
from core.base.paths import write_whole
from core.base.texts import LANGUAGES, Language
from core.cli import terminal
from core.cli.options import has_embedder, json_flag
from core.experiments import summary
from core.experiments.batch import Batch
from core.experiments.catalogue import EXPERIMENTS
from core.experiments.results import recorded
from core.models.settings import from_environment


@click.command()
@click.argument("name", type=click.Choice(list(EXPERIMENTS)))
@click.option("--live", is_flag=True, help="Run it on the configured model, not from recordings.")
@click.option("--language", type=click.Choice(LANGUAGES), default="en", help="Of the questions.")
@click.option(
    "--csv",
    "sheet",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Also write a row for each question and condition.",
)
@json_flag
def experiment(name: str, live: bool, language: Language, sheet: Path | None, as_json: bool) -> int:
    """Measure one of the chapter's claims."""
    if sheet and not sheet.parent.is_dir():  # Found out later, it would cost the whole batch.
        raise BadInputError("no_folder", folder=sheet.parent)
    chosen, complete = EXPERIMENTS[name](language), True
    if live:
        settings, batch = from_environment(), Batch(chosen)
        settings.check()
        low, high = batch.calls(settings)
        calls = message("batch.calls" if low == high else "batch.calls_range", low=low, high=high)
        terminal.warn(calls.say(terminal.language()))
        if name in ("plain-vs-agent", "tool-count") and not has_embedder(settings, language):
            settings = replace(settings, embeddings="")
        complete, results = terminal.watch_batch(batch, settings), batch.results()
    elif not (results := recorded(chosen)).is_whole:
        raise LabError("not_recorded", name=name, language=language)
    if as_json:
        terminal.show_json(summary.as_json(name, results))
    else:
        terminal.show(summary.as_table(results, terminal.language()))
    if sheet:
        write_whole(sheet, results.to_csv())
    return int(not complete)
