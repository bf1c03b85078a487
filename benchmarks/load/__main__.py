"""A class on one machine: joining, clicking through a recording, and live runs.

    python -m benchmarks.load [--visitors 100] [--usual] [--soak MINUTES]

The visitors and the endpoint run on the same machine as the app, and take some of its CPU.
"""

import asyncio
import os
import random
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Sequence
from operator import methodcaller
from pathlib import Path

import click
import httpx2
import psutil

from benchmarks.load.endpoint import Endpoint, tokens_of
from benchmarks.load.visitor import Visitor
from core.base.paths import ROOT
from core.runs.run import read_run
from core.visitors.store import STORE_FORMAT, open_database
from scripts.app_in_browser import CLASSROOM, serving

USUAL = (
    *(sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("usual_app.py"))),
    *("--server.address=127.0.0.1", "--browser.gatherUsageStats=false", "--server.port"),
)
# For 100 visitors or 200, each stage is spread over the same time.
JOIN_SECONDS, SECONDS_BETWEEN_CLICKS, ASK_SECONDS = 5, 5, 30
CLICKS = ("control-next", "control-next", "control-back", "control-back")


class Class:
    def __init__(self, link: str, app: psutil.Process, endpoint: Endpoint, count: int) -> None:
        self.link, self.app, self.endpoint = link, app, endpoint
        self.visitors = [Visitor() for _ in range(count)]
        self.transport = httpx2.AsyncHTTPTransport()
        self.chance, self.runs = random.Random(0), 0
        self.delays: list[float] = []

    def megabytes(self) -> float:
        return self.app.memory_info().rss / 1e6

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
        await visitor.join(self.link, self.transport)

    async def open_trace(self, visitor: Visitor) -> None:
        visitor.query = "run=compare"
        await visitor.redraw(page_name="trace")

    async def click_around(self) -> tuple[list[float], float]:
        await self.everyone(SECONDS_BETWEEN_CLICKS, self.open_trace)
        waits, before = [], sum(self.app.cpu_times()[:2])
        for key in CLICKS:
            waits += await self.everyone(SECONDS_BETWEEN_CLICKS, methodcaller("click", key))
        return waits, (sum(self.app.cpu_times()[:2]) - before) / len(waits)

    async def ask(self, visitor: Visitor) -> None:
        run, self.runs = self.runs, self.runs + 1
        await visitor.click("ask-open")
        await visitor.submit("question", f"Run {run}")
        await visitor.until(lambda: tokens_of(run)[-1] in visitor.seen)
        seen = (token for token in tokens_of(run) if token in visitor.seen)
        self.delays += [visitor.seen[token] - self.endpoint.sent[token] for token in seen]


def p95(seconds: Sequence[float]) -> str:
    return f"{statistics.quantiles(seconds, n=20)[-1] * 1000:,.0f} ms"


async def hold_a_class(group: Class, soak_minutes: float) -> None:
    first = Visitor()  # The instructor has been there, so the libraries are loaded.
    for act in (group.join, group.open_trace, group.ask):
        await act(first)
    empty, group.delays = group.megabytes(), []
    print("join, 95th percentile:", p95(await group.everyone(JOIN_SECONDS, group.join)))
    waits, cpu = await group.click_around()
    print(f"next or back, 95th percentile: {p95(waits)}; CPU a click: {cpu * 1000:.1f} ms")
    await group.everyone(ASK_SECONDS, group.ask)
    tokens = len(group.visitors) * len(tokens_of(0))
    print(
        f"live token, 95th percentile: {p95(group.delays)}; shown: {len(group.delays)} of {tokens}"
    )
    print(f"memory a visitor: {(group.megabytes() - empty) / len(group.visitors):.2f} MB")
    began = time.monotonic()
    while (minutes := (time.monotonic() - began) / 60) < soak_minutes:
        print(f"soak, minute {minutes:.1f}: {group.megabytes():.0f} MB", flush=True)
        await group.click_around()
        await group.everyone(ASK_SECONDS, group.ask)
    if soak_minutes:
        print(f"soak, minute {minutes:.1f}: {group.megabytes():.0f} MB")


def whole_runs() -> int:
    with open_database("runs.sqlite", STORE_FORMAT, "") as database:
        runs = [read_run(data) for (data,) in database.execute("SELECT run FROM runs")]
    counts = (
        sum(event.text.count(" tok") + event.text.startswith("tok") for event in run.events)
        for run in runs
        if run.answer
    )
    return sum(count == len(tokens_of(0)) for count in counts)


async def measure(command: Sequence[str], count: int, soak_minutes: float) -> None:
    endpoint = Endpoint()
    server = await asyncio.start_server(endpoint.serve, "127.0.0.1", 0)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["RAG_LAB_HOME"], log = folder, Path(folder) / "log"
        environment = os.environ | {
            "OPENAI_BASE_URL": f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1",
            "OPENAI_API_KEY": "none",
            "RAG_LAB_MODEL": "scripted",
            "RAG_LAB_CONCURRENCY": "16",
            "PYTHONPATH": str(ROOT),
        }
        with serving(environment, log, command) as app:
            code = "".join(re.findall(r"\?code=\w+", log.read_text(encoding="utf-8"))[:1])
            group = Class(f"{app.url}/{code}", psutil.Process(app.process.pid), endpoint, count)
            await hold_a_class(group, soak_minutes)
            if command == CLASSROOM:
                await asyncio.sleep(2)
                print(f"runs stored with every token: {whole_runs()} of {group.runs}")


@click.command()
@click.option("--visitors", default=100)
@click.option("--usual", is_flag=True, help="Then measure the usual kind of app too.")
@click.option("--soak", default=0.0, metavar="MINUTES")
def main(visitors: int, usual: bool, soak: float) -> None:
    print(f"Agentic RAG Lab, {visitors} visitors")
    asyncio.run(measure(CLASSROOM, visitors, soak))
    if usual:
        print(f"The agent inside the page script, {visitors} visitors")
        asyncio.run(measure(USUAL, visitors, 0))


if __name__ == "__main__":
    main()
