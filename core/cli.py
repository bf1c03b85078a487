"""The commands. Exit status: 0 for success, 1 for a failed run or tool, 2 for bad input."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

import click

from core import doctor as checks
from core import recorder, runner, terminal
from core.audit.findings import audit
from core.audit.log import read_log_file
from core.batch import Batch
from core.experiments import summary
from core.experiments.catalogue import EXPERIMENTS, to_record
from core.experiments.results import recorded
from core.hub import EMBEDDERS
from core.messages import BadInputError, LabError, message
from core.paths import write_whole
from core.recordings import own_recordings
from core.retrieval.library import add_document, read_file, whole_text
from core.settings import BUILTIN, Settings, from_environment, web_search_is_on
from core.specs import SEARCH, check_names, clean_question, new_spec, search_spec, with_critic
from core.texts import LANGUAGES, Language, language_of, text
from core.tools.kit import kit
from core.tools.kit.table_query import on_own_table
from core.tools.lookup import kit_tool, shipped_tool, source_tool
from core.tools.spreadsheet import MAX_TABLE_MEGABYTES, read_table
from core.trace import MAX_RUN_MEGABYTES, AskStrategy

json_flag = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON alone.")
source_option = click.option(
    "--source",
    "sources",
    type=(str, Path, str),
    multiple=True,
    metavar="NAME FILE DESCRIPTION",
    help="A PDF, TXT, Markdown or CSV file as a tool, in place of the sample reports.",
)


def _check_seconds(_: click.Context, __: click.Parameter, seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds <= 86400:  # FloatRange lets "nan" through.
        raise click.BadParameter("give more than 0 seconds, and at most a day.")
    return seconds


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
def commands() -> None:
    """Agentic RAG Lab: watch a ReAct agent search documents."""


@commands.command()
@click.argument("question")
@click.option("--strategy", type=click.Choice(get_args(AskStrategy)), default="react")
@source_option
@click.option("--tool", "names", multiple=True, metavar="NAME", help="Use only these tools.")
@click.option("--critic", is_flag=True, help="Have a critic check the answer, up to three times.")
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
    strategy: AskStrategy,
    sources: Sequence[tuple[str, Path, str]],
    names: Sequence[str],
    critic: bool,
    as_json: bool,
    **limits: float | None,
) -> int:
    """Run the agent on one question, and print each step as it happens."""
    settings, language = from_environment(), language_of(clean_question(question))
    settings.check()
    tools = [shipped_tool(name, language, web=web_search_is_on()) for name in dict.fromkeys(names)]
    own = [source_tool(*source, language) for source in sources]
    spec = new_spec(question, settings, strategy=strategy, tools=tools + own)
    by_meaning = any(tool.searches for tool in own) or (
        any(tool.searches for tool in spec.tools) and _has_embedder(settings, language)
    )
    given = {name: value for name, value in limits.items() if value is not None}
    spec = spec.model_copy(update={"search": search_spec(settings, embeddings=by_meaning), **given})
    spec = with_critic(spec) if critic else spec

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
    for query in (query for query in cleaned if not retriever.keywords.shares_a_word(query)):
        terminal.warn(text("notice.no_shared_word", terminal.language(), query=query))
    if as_json:
        terminal.show_json([{"query": q, "hits": h} for q, h in zip(queries, found, strict=True)])
        return
    for query, hits in zip(queries, found, strict=True):
        lines = ["[{file} p.{page}] {text}".format(**hit) for hit in hits]
        terminal.show("\n\n".join([f"> {query}", *lines]) + "\n")


@commands.command(context_settings={"ignore_unknown_options": True})  # An input may be "-2 + 3".
@click.argument("name")
@click.argument("tool_input", metavar="INPUT")
@click.option("--table", type=Path, metavar="FILE", help="Your own CSV file, for table_query.")
@click.option("--language", type=click.Choice(LANGUAGES), help="Of the data. Default: the input's.")
def tool(name: str, tool_input: str, table: Path | None, language: Language | None) -> None:
    """Call one tool, and print the Observation that the model would get."""
    tool_input = clean_question(tool_input)
    in_korean = name in kit() and re.search("[가-힣]", tool_input)  # SQL is mostly English words.
    language = language or ("ko" if in_korean else language_of(tool_input))
    wanted = shipped_tool(name, language, web=web_search_is_on())
    if table and name != "table_query":
        raise click.UsageError("--table goes with table_query.")
    own = table and on_own_table(read_table(*read_file(table, MAX_TABLE_MEGABYTES)))
    if found := own or kit_tool(wanted):
        terminal.show(found.call(tool_input, language))
        return
    settings = from_environment()
    from core.tools.calling import use_tool
    from core.tools.documents import document_tool

    spec = search_spec(settings, embeddings=_has_embedder(settings, language))
    if not spec.embeddings:
        terminal.status(message("notice.keywords_only"), None)
    built = document_tool(wanted, spec, settings.endpoint, terminal.status)
    terminal.status.clear()
    terminal.show(use_tool(built, tool_input))


@commands.command()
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
        if name in ("plain-vs-agent", "tool-count") and not _has_embedder(settings, language):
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


@commands.command("audit")
@click.argument("file", type=Path)
@source_option
@json_flag
def audit_log(file: Path, sources: Sequence[tuple[str, Path, str]], as_json: bool) -> None:
    """Check a saved Run or an agent's log. With sources, also check its Observations."""
    check_names([name for name, _, _ in sources])
    run = read_log_file(*read_file(file, MAX_RUN_MEGABYTES))
    texts = {name: whole_text(add_document(path)) for name, path, _ in sources}
    language = terminal.language()
    found = [
        {"kind": each.kind, "text": each.message.say(language), "step": run.events[each.place].step}
        for each in audit(run, texts)
    ]
    if not sources:
        terminal.warn(text("finding.no_sources", language))
    if as_json:
        terminal.show_json({"findings": found})
    else:
        lines = ["{kind}: {text}".format(**finding) for finding in found]
        terminal.show("\n".join(lines) or text("finding.none", language))


@commands.command()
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
    return terminal.run(commands, arguments)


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
