"""The commands. Exit status: 0 for success, 1 for a failed run or tool, 2 for bad input."""

import io
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import click

from core import doctor as checks
from core import recorder, runner, terminal
from core.hub import EMBEDDERS
from core.messages import BadInputError, LabError, message, storage_error
from core.recordings import own_recordings
from core.retrieval.library import add_document
from core.retrieval.samples import sample_tools
from core.settings import BUILTIN, Settings, from_environment, load_env_file
from core.specs import SEARCH, clean_question, new_spec, search_spec
from core.texts import LANGUAGES, Language, language_of, text
from core.trace import Strategy, ToolSpec

json_flag = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON alone.")


def _check_seconds(_: click.Context, __: click.Parameter, seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds <= 86400:  # FloatRange lets "nan" through.
        raise click.BadParameter("give more than 0 seconds, and at most a day.")
    return seconds


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
def commands() -> None:
    """Agentic RAG Lab: watch a ReAct agent search documents."""


@commands.command()
@click.argument("question")
@click.option("--strategy", type=click.Choice(get_args(Strategy)), default="react")
@click.option(
    "--source",
    "sources",
    type=(str, Path, str),
    multiple=True,
    metavar="NAME FILE DESCRIPTION",
    help="A PDF, TXT or Markdown file as a tool, in place of the sample reports.",
)
@click.option("--tool", "names", multiple=True, metavar="NAME", help="Use only these tools.")
@click.option("--max-steps", type=click.IntRange(min=0), help="Most tool calls. Default: 8.")
@click.option(
    "--timeout",
    type=float,
    callback=_check_seconds,
    metavar="SECONDS",
    help="How long the model may stay silent.",
)
@json_flag
def ask(
    question: str,
    strategy: Strategy,
    sources: Sequence[tuple[str, Path, str]],
    names: Sequence[str],
    as_json: bool,
    **limits: float | None,
) -> int:
    """Run the agent on one question, and print each step as it happens."""
    settings, language = from_environment(), language_of(clean_question(question))
    settings.check()
    tools = [_shipped_tool(name, language) for name in dict.fromkeys(names)]
    tools += [
        ToolSpec(name=name, description=description, document=add_document(file))
        for name, file, description in sources
    ]
    spec = new_spec(question, settings, strategy=strategy, tools=tools)
    search = search_spec(settings, embeddings=bool(sources) or _has_embedder(settings, language))
    given = {name: value for name, value in limits.items() if value is not None}
    spec = spec.model_copy(update={"search": search, **given})

    run = terminal.watch(runner.start(spec, settings), print_events=not as_json)
    if as_json:
        terminal.show_json(run.model_dump(mode="json"))
    if run.ending != "answered":
        terminal.warn(terminal.why_it_ended(run))
    return int(run.ending != "answered")


@commands.command()
@click.argument("file", type=Path)
@click.argument("queries", nargs=-1, required=True, metavar="QUERY...")
@click.option("-k", type=click.IntRange(min=1), default=4, help="Hits a query. Default: 4.")
@json_flag
def search(file: Path, queries: Sequence[str], k: int, as_json: bool) -> None:
    """Search a PDF, TXT or Markdown file, with no language model."""
    cleaned = [clean_question(query) for query in queries]
    settings, document = from_environment(), add_document(file)
    from core.retrieval.search import open_retriever

    spec = SEARCH["standard"].model_copy(update={"k": k, "embeddings": settings.embeddings})
    retriever = open_retriever(document, spec, settings.endpoint, terminal.status)
    terminal.status.clear()
    found = [
        [{**hit.metadata, "text": hit.page_content} for hit in retriever.invoke(query)]
        for query in cleaned
    ]
    if as_json:
        terminal.show_json([{"query": q, "hits": h} for q, h in zip(queries, found, strict=True)])
        return
    for query, hits in zip(queries, found, strict=True):
        lines = ["[{file} p.{page}] {text}".format(**hit) for hit in hits]
        terminal.show("\n\n".join([f"> {query}", *lines]) + "\n")


@commands.command()
@click.argument("name")
@click.argument("tool_input", metavar="INPUT")
def tool(name: str, tool_input: str) -> None:
    """Call one tool, and print the Observation that the model would get."""
    tool_input = clean_question(tool_input)
    settings, language = from_environment(), language_of(tool_input)
    wanted = _shipped_tool(name, language)
    from core.tools.calling import use_tool
    from core.tools.documents import document_tool

    spec = search_spec(settings, embeddings=_has_embedder(settings, language))
    if not spec.embeddings:
        terminal.status(message("notice.keywords_only"), None)
    built = document_tool(wanted, spec, settings.endpoint, terminal.status)
    terminal.status.clear()
    terminal.show(use_tool(built, tool_input))


@commands.command()
@click.option("--scene", "scenes", type=click.Choice(recorder.SCENES), multiple=True)
@click.option("--language", "languages", type=click.Choice(LANGUAGES), multiple=True)
@click.option(
    "--into",
    type=click.Path(file_okay=False, path_type=Path),
    help="Default: recordings/ in the data folder, which the pages prefer to the shipped ones.",
)
@click.option("--again", is_flag=True, help="Also make those that are fresh.")
def record(
    scenes: Sequence[str], languages: Sequence[Language], into: Path | None, again: bool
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
        terminal.show(f"{take.path(Path()).as_posix()}: {outcome}")
    return 0


@commands.command()
@click.option("--prepare", is_flag=True, help="First download and build all that is missing.")
@json_flag
def doctor(prepare: bool, as_json: bool) -> int:
    """Check the set-up, with one small request to the model."""
    settings = from_environment()
    settings.check()
    if prepare:
        checks.prepare(settings, terminal.status)
        terminal.status.clear()
    marks = {True: "ok", None: "later", False: "failed"}
    findings = [
        {"status": marks[finding.good], "text": finding.message.say(terminal.language())}
        for finding in checks.examine(settings)
    ]
    if as_json:
        terminal.show_json({"checks": findings})
    else:
        terminal.show("\n".join("{status:7}{text}".format(**finding) for finding in findings))
    return int(any(finding["status"] == "failed" for finding in findings))


def run_command(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        load_env_file()
        return int(commands(arguments, prog_name="rag-lab", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        return 1
    except (LabError, OSError) as error:
        failure = error if isinstance(error, LabError) else storage_error(error)
        terminal.warn(failure.message.say(terminal.language()))
        return 2 if isinstance(failure, BadInputError) else 1


def _shipped_tool(name: str, language: Language) -> ToolSpec:
    tools = sample_tools(language)
    if name not in tools:
        raise BadInputError("unknown_tool", name=name, names=", ".join(tools))
    return tools[name]


def _has_embedder(settings: Settings, language: Language) -> bool:
    """Try to fetch it. The samples can be searched without it, so being offline is no failure."""
    if settings.embeddings == BUILTIN and EMBEDDERS[language].bytes_missing():
        from core.downloads import download

        try:
            download(EMBEDDERS[language], terminal.status)
        except LabError as error:
            terminal.warn(error.message.say(terminal.language()))
            return False
    return True
