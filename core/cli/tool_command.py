"""`rag-lab tool` calls one tool."""

import re
from pathlib import Path

import click

from core.base.messages import Notice
from core.base.texts import LANGUAGES, Language, language_of
from core.cli import terminal
from core.cli.options import has_embedder
from core.models.settings import from_environment, web_search_is_on
from core.retrieval.library import read_file
from core.running.specs import clean_question, search_spec
from core.tools.engines.spreadsheet import MAX_TABLE_MEGABYTES
from core.tools.kit import kit
from core.tools.kit.table_query import on_own_table
from core.tools.lookup import kit_tool, open_sheet, shipped_tool


@click.command(context_settings={"ignore_unknown_options": True})  # An input may be "-2 + 3".
@click.argument("name")
@click.argument("tool_input", metavar="INPUT")
@click.option("--table", type=Path, metavar="FILE", help="Your CSV or XLSX, for table_query.")
@click.option("--language", type=click.Choice(LANGUAGES), help="Of the data. Default: the input's.")
def tool(name: str, tool_input: str, table: Path | None, language: Language | None) -> None:
    """Call one tool, and print the Observation that the model would get."""
    tool_input = clean_question(tool_input)
    in_korean = name in kit() and re.search("[가-힣]", tool_input)  # SQL is mostly English words.
    language = language or ("ko" if in_korean else language_of(tool_input))
    wanted = shipped_tool(name, language, web=web_search_is_on())
    if table and name != "table_query":
        raise click.UsageError("--table goes with table_query.")
    sheet = open_sheet(*read_file(table, MAX_TABLE_MEGABYTES)) if table else None
    for note in sheet.notes if sheet else ():
        terminal.warn(note.say(terminal.language()))
    if found := on_own_table(*sheet) if sheet else kit_tool(wanted):
        terminal.show(found.call(tool_input, language))
        return
    settings = from_environment()
    from core.agent.use_tool import use_tool
    from core.retrieval.search import open_retriever
    from core.tools.documents import document_tool

    spec = search_spec(settings, embeddings=has_embedder(settings, language))
    if not spec.embeddings:
        terminal.status(Notice.of("notice.keywords_only"), None)
    assert wanted.document
    retriever = open_retriever(wanted.document, spec, settings.endpoint, terminal.status)
    terminal.status.clear()
    terminal.show(use_tool(document_tool(wanted, retriever), tool_input))
