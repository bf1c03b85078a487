"""`rag-lab check` measures how well a user's own descriptions steer a model to the right tool."""

import os
from pathlib import Path
from typing import BinaryIO

import click

from core.base.messages import BadInputError, message
from core.cli import terminal
from core.cli.options import json_flag
from core.experiments.batch import Batch
from core.experiments.bench import improving, report
from core.experiments.bench.arguments import has_usable_schema
from core.experiments.bench.design import Bench, new_bench
from core.experiments.bench.question_sheet import read_questions
from core.experiments.bench.tool_list import MAX_MEGABYTES, ToolList, read_text, read_tools
from core.experiments.results import Results
from core.models.settings import Settings, from_environment
from core.visitors.live_sets import Batches
from core.visitors.saver import Saver

FILE = click.File("rb")
# Unfinished checks are stored under this in place of a visitor's id. Each is a set of its own,
# known by the fingerprint of its model and requests, so one model never gets another's replies.
COMMANDS = "commands"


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
@click.option("--system", type=FILE, metavar="FILE", help="Your agent's own system prompt.")
@click.option(
    "--improve",
    "out",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    metavar="OUT",
    help="Have the model rewrite confused descriptions, and write them here if they do better.",
)
@json_flag
def check(
    tools: BinaryIO,
    questions: BinaryIO,
    against: BinaryIO | None,
    least: float,
    system: BinaryIO | None,
    out: Path | None,
    as_json: bool,
) -> int:
    """Test whether the model picks the right one of your TOOLS (JSON) for your QUESTIONS (CSV)."""
    language, settings = terminal.language(), from_environment()
    lists = [read_tools(*_read(file)) for file in (tools, against) if file]
    cases = read_questions(*_read(questions), *lists)
    bench = new_bench(lists[::-1], cases, _system_prompt(system) if system else "")
    if out:
        _check_out(out, [tools, questions, against, system])
    _warn_of_gaps(lists)
    batches = Batches(COMMANDS, saver := Saver())
    batch = _run(bench, batches, settings, improving.most_requests(bench) if out else 0)
    results, missing = batch.results(), len(batch.missing())
    if missing and saver.problem:  # It could not resume from here.
        terminal.warn(saver.problem.say(language))
    if any(run.reason.key == "problem.bench_overflow" for run in results.runs.values()):
        return 2

    score, improved = results.score(bench.latest), None
    if score.n and not as_json:
        terminal.show(report.as_text(bench, results, language))
    if out and not missing:
        improved = _improve(bench, results, settings, out, quiet=as_json)
    if as_json:
        terminal.show_json(report.as_json(bench, results) | {"improved": improved})
    if missing:
        terminal.warn(message("your_tools.unfinished", left=missing).say(language))
        return 1
    batches.forget(batch)  # Only an unfinished check resumes: the model behind a name can change.
    if score.correct / score.n >= least:
        return 0
    below = message("your_tools.below", correct=score.correct, n=score.n, least=f"{least:g}")
    terminal.warn(below.say(language))
    return 1


def _system_prompt(file: BinaryIO) -> str:
    data, name = _read(file)
    if not (prompt := read_text(data, name).strip()):
        raise BadInputError("bench_empty_system", file=name)
    return prompt


def _check_out(out: Path, inputs: list[BinaryIO | None]) -> None:
    """Before any request is paid for."""
    is_an_input = out.resolve() in [Path(file.name).resolve() for file in inputs if file]
    if is_an_input or not os.access(out.resolve().parent, os.W_OK):
        raise BadInputError("bench_bad_out", file=out)


def _warn_of_gaps(lists: list[ToolList]) -> None:
    gaps = [("left_out", each.file, each.left_out) for each in lists]
    unusable = tuple(tool.name for tool in lists[0].tools if not has_usable_schema(tool))
    for key, file, names in [*gaps, ("unusable_schema", lists[0].file, unusable)]:
        if names:
            note = message(f"your_tools.{key}", file=file, names=", ".join(names))
            terminal.warn(note.say(terminal.language()))


def _run(bench: Bench, batches: Batches, settings: Settings, to_improve: int) -> Batch:
    settings.check()
    batch = batches.get(bench, settings) or batches.new(bench, settings)
    left, saved = len(batch.missing()), len(batch.results().runs)
    plan = message("your_tools.resumes" if saved else "your_tools.requests", left=left, saved=saved)
    terminal.warn(plan.say(terminal.language()))
    if to_improve:
        most = message("your_tools.most_requests", more=to_improve, most=left + to_improve)
        terminal.warn(most.say(terminal.language()))
    batches.start(batch, settings)
    terminal.watch_batch(batch, settings)
    return batch


def _improve(
    bench: Bench, results: Results, settings: Settings, out: Path, *, quiet: bool
) -> dict[str, object]:
    language = terminal.language()
    start = improving.starting_point(bench, results.runs, settings)
    found = improving.improve(start, settings, terminal.status)
    terminal.status.clear()
    if not quiet:
        for each in found.rewrites:
            terminal.show(f"\n{each.tool}\n- {each.old}\n+ {each.new}")
        terminal.show(f"\n{found.verdict(language)}")
    if found.is_better:
        out.write_bytes(bench.versions[-1].edited(found.descriptions).text.encode())
    outcome = message(
        "your_tools.written" if found.is_better else "your_tools.not_written", file=out
    )
    (terminal.warn if quiet else terminal.show)(outcome.say(language))
    return found.model_dump() | {"written": found.is_better}


def _read(file: BinaryIO) -> tuple[bytes, str]:
    """One byte past the limit is enough to refuse it."""
    return file.read(MAX_MEGABYTES * 1_000_000 + 1), click.format_filename(file.name)
