"""The real app, a scripted endpoint, and what a class of visitors does with them."""

import asyncio
import os
import random
import re
import shutil
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import ExitStack, asynccontextmanager
from itertools import cycle
from operator import methodcaller
from pathlib import Path

import httpx2
import psutil

from benchmarks.load.endpoint import TOKENS_A_REPLY, Endpoint, tokens_of
from benchmarks.load.visitor import Visitor
from core.base.paths import ROOT
from scripts.app_in_browser import serving

SECONDS_BETWEEN_CLICKS = 5
CLICKS = ("control-next", "control-next", "control-back", "control-back")


class Class:
    def __init__(self, apps: dict[str, psutil.Process], endpoint: Endpoint, count: int) -> None:
        """`apps` has each process by its join link. The visitors are dealt out among them."""
        self.apps, self.endpoint, self.links = list(apps.values()), endpoint, cycle(apps)
        self.visitors = [Visitor() for _ in range(count)]
        self.transport = httpx2.AsyncHTTPTransport()
        self.chance, self.runs = random.Random(0), 0
        self.delays: list[float] = []

    def megabytes(self) -> float:
        return sum(app.memory_info().rss for app in self.apps) / 1e6

    def cpu_seconds(self) -> float:
        return sum(app.cpu_times().user + app.cpu_times().system for app in self.apps)

    async def everyone(
        self, seconds: float, act: Callable[[Visitor], Awaitable[None]]
    ) -> list[float]:
        """Each acts once, at a random moment within `seconds`. Returns how long each took."""

        async def timed(visitor: Visitor) -> float:
            await asyncio.sleep(self.chance.uniform(0, seconds))
            began = time.perf_counter()
            await act(visitor)
            return time.perf_counter() - began

        return await asyncio.gather(*map(timed, self.visitors))

    async def join(self, visitor: Visitor) -> None:
        await visitor.join(next(self.links), self.transport)

    async def open_trace(self, visitor: Visitor) -> None:
        visitor.query = "run=compare"
        await visitor.redraw(page_name="trace")

    async def click_around(self) -> tuple[list[float], float]:
        await self.everyone(SECONDS_BETWEEN_CLICKS, self.open_trace)
        waits, before = [], self.cpu_seconds()
        for key in CLICKS:
            waits += await self.everyone(SECONDS_BETWEEN_CLICKS, methodcaller("click", key))
        return waits, (self.cpu_seconds() - before) / len(waits)

    async def ask(self, visitor: Visitor, words: str = "") -> None:
        run, self.runs = self.runs, self.runs + 1
        await visitor.click("ask-open")
        await visitor.submit("question", f"Run {run} {words}")
        await visitor.until(lambda: tokens_of(run)[-1] in visitor.seen)
        # Only the first reply's: the page holds the next back, while the search's cards are read.
        seen = (token for token in tokens_of(run)[:TOKENS_A_REPLY] if token in visitor.seen)
        self.delays += [visitor.seen[token] - self.endpoint.sent[token] for token in seen]


@asynccontextmanager
async def a_class(
    command: Sequence[str],
    count: int,
    processes: int = 1,
    models: Sequence[Path] = (),
) -> AsyncIterator[Class]:
    endpoint = Endpoint()
    server = await asyncio.start_server(endpoint.serve, "127.0.0.1", 0)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["RAG_LAB_HOME"], log = folder, Path(folder) / "log"
        environment = os.environ | {
            "OPENAI_BASE_URL": f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1",
            "OPENAI_API_KEY": "none",
            "RAG_LAB_MODEL": "scripted",
            "RAG_LAB_CONCURRENCY": "16",
            "STREAMLIT_SERVER_ADDRESS": "127.0.0.1",
            "PYTHONPATH": str(ROOT),
        }
        for model in models:
            shutil.copytree(model, Path(folder, "models", model.name))
        with ExitStack() as running:
            apps = [
                running.enter_context(serving(environment, log, command)) for _ in range(processes)
            ]
            code = "".join(re.findall(r"\?code=\w+", log.read_text(encoding="utf-8"))[:1])
            by_link = {f"{app.url}/{code}": psutil.Process(app.process.pid) for app in apps}
            yield Class(by_link, endpoint, count)
