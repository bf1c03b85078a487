"""`rag-lab check` measures how well a user's own descriptions steer a model to the right tool."""

from typing import BinaryIO

import click

from core.base.messages import message
from core.cli import terminal
from core.cli.options import json_flag
from core.experiments.batch import Batch
from core.experiments.bench import report
from core.experiments.bench.design import Bench, new_bench
from core.experiments.bench.question_sheet import read_questions
from core.experiments.bench.tool_list import MAX_MEGABYTES, read_tools
from core.models.settings import Settings, from_environment
from core.visitors.live_sets import Batches
from core.visitors.saver import Saver

FILE = click.File("rb")
COMMANDS = "commands"  # in the place of a visitor's id


@click.command()
@click.argument("tools", type=FILE)
@click.argument("questions", type=FILE)
@click.option("--against", type=FILE, metavar="OLD_TOOLS", help="An earlier version to compare.")
@click.option(
    "--min",
    "least",
    type=click.FloatRange(0, 1),
    default=0.0,
    metavar="SHARE",
    help="Exit with 1 if a smaller share is right, such as 0.9.",
)
@json_flag
def check(
    tools: BinaryIO, questions: BinaryIO, against: BinaryIO | None, least: float, as_json: bool
) -> int:
    """Test whether the model picks the right one of your TOOLS (JSON) for your QUESTIONS (CSV)."""
    language, settings = terminal.language(), from_environment()
    lists = [read_tools(*_read(file)) for file in (tools, against) if file]
    bench = new_bench(lists[::-1], read_questions(*_read(questions), *lists))
    batch = _run(bench, settings)
    results, complete = batch.results(), not batch.missing()
    if any(run.reason.key == "problem.bench_overflow" for run in results.runs.values()):
        return 2

    score = results.score(bench.latest)
    if as_json:
        terminal.show_json(report.as_json(bench, results))
    elif score.n:
        terminal.show(report.as_text(bench, results, language))
    if not complete:
        terminal.warn(message("your_tools.unfinished", left=len(batch.missing())).say(language))
        return 1
    if score.correct / score.n >= least:
        return 0
    below = message("your_tools.below", correct=score.correct, n=score.n, least=f"{least:g}")
    terminal.warn(below.say(language))
    return 1


def _run(bench: Bench, settings: Settings) -> Batch:
    """Only an unfinished check resumes: the model behind a name can change."""
    settings.check()
    batches = Batches(COMMANDS, saver := Saver())
    batch = batches.get(bench, settings) or batches.new(bench, settings)
    left, saved = len(batch.missing()), len(batch.results().runs)
    plan = message("your_tools.resumes" if saved else "your_tools.requests", left=left, saved=saved)
    terminal.warn(plan.say(terminal.language()))
    batches.start(batch, settings)
    if terminal.watch_batch(batch, settings):
        batches.forget(batch)
    elif saver.problem:  # It could not resume from here.
        terminal.warn(saver.problem.say(terminal.language()))
    return batch


def _read(file: BinaryIO) -> tuple[bytes, str]:
    """One byte past the limit is enough to refuse it."""
    return file.read(MAX_MEGABYTES * 1_000_000 + 1), click.format_filename(file.name)
