"""`rag-lab search` searches one file, with no language model."""

from collections.abc import Sequence
from pathlib import Path

import click

from core.base.texts import text
from core.cli import terminal
from core.cli.options import json_flag
from core.models.settings import from_environment
from core.retrieval.library import add_document
from core.running.specs import SEARCH, clean_question


@click.command()
@click.argument("file", type=Path)
@click.argument("queries", nargs=-1, required=True, metavar="QUERY...")
@click.option("-k", type=click.IntRange(min=1), default=4, help="Hits a query. Default: 4.")
@json_flag
def search(file: Path, queries: Sequence[str], k: int, as_json: bool) -> None:
    """Search a PDF, DOCX, HWP, HWPX, TXT or Markdown file, with no language model."""
    cleaned = [clean_question(query) for query in queries]
    settings, document = from_environment(), add_document(file)
    from core.retrieval.search import open_retriever

    spec = SEARCH["standard"].changed(k=k, embeddings=settings.embeddings)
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
