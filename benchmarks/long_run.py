"""Whether a process can run all term: python -m benchmarks.long_run [--indexes N] [--visitors N]

Descriptors, threads and memory should be flat once the caches are full: after 12 indexes, and
after about 450 visitors.
"""

import asyncio
import os
import tempfile
from pathlib import Path

import click
import psutil

from benchmarks.load.group import a_class
from benchmarks.load.visitor import Visitor
from core.base.paths import data_folder, home
from core.models.settings import Settings
from core.retrieval.library import add_document
from core.retrieval.search import open_retriever
from core.running.specs import search_spec
from scripts.app_in_browser import RAG_LAB

LINES = 10  # for each case
ONE_ASKS_IN = 20


def report(done: int, count: int, what: str, process: psutil.Process) -> None:
    if done % max(1, count // LINES) == 0:
        held = f"{process.num_fds()} descriptors, {process.num_threads()} threads"
        print(f"{done:5} {what}: {held}, {process.memory_info().rss / 1e6:.0f} MB", flush=True)


def index_and_search(count: int) -> None:
    held, path = [], home() / "notes.txt"  # Each retriever is kept, as a visitor's page keeps it.
    for number in range(count):
        path.write_text(f"The fee for room {number} is {number * 100} won.", encoding="utf-8")
        held.append(open_retriever(add_document(path), search_spec(Settings()), None))
        for earlier in (number, number // 2):  # The second may have been closed since.
            assert f"room {earlier} " in held[earlier].invoke("What does it cost?")[0].page_content
        report(number + 1, count, "indexes", psutil.Process())


async def come_and_go(count: int) -> None:
    """Each opens Start and a recording, and closes the tab. Some ask a live question first."""
    async with a_class(RAG_LAB, 0) as group:
        for number in range(count):
            await group.join(visitor := Visitor())
            await group.open_trace(visitor)
            if number % ONE_ASKS_IN == 0:
                await group.ask(visitor)
            await visitor.leave()
            report(number + 1, count, "visitors", group.apps[0])


@click.command()
@click.option("--indexes", default=200)
@click.option("--visitors", default=2000)
def main(indexes: int, visitors: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "models").symlink_to(data_folder("models"))
        os.environ["RAG_LAB_HOME"] = folder
        index_and_search(indexes)
    if visitors:
        asyncio.run(come_and_go(visitors))


if __name__ == "__main__":
    main()
