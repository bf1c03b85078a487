"""A class on one machine: joining, clicking through a recording, and live runs.

    python -m benchmarks.load [--visitors 100] [--processes 1] [--usual] [--soak MINUTES]

The visitors and the endpoint run on the same machine as the app, and take some of its CPU.
"""

import asyncio
import statistics
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import click

from benchmarks.load.endpoint import TOKENS_A_REPLY, tokens_of
from benchmarks.load.group import Class, a_class
from benchmarks.load.visitor import Visitor
from core.runs.run import read_run
from core.visitors.store import STORE
from scripts.app_in_browser import CLASSROOM

USUAL = (
    *(sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("usual_app.py"))),
    *("--server.address=127.0.0.1", "--browser.gatherUsageStats=false", "--server.port"),
)
# For 100 visitors or 200, each stage is spread over the same time.
JOIN_SECONDS, ASK_SECONDS = 5, 30


def p95(seconds: Sequence[float]) -> str:
    return f"{statistics.quantiles(seconds, n=20)[-1] * 1000:,.0f} ms"


async def hold_a_class(group: Class, soak_minutes: float) -> None:
    for first in [Visitor() for _ in group.apps]:  # Each process has loaded its libraries.
        for act in (group.join, group.open_trace, group.ask):
            await act(first)
    empty, group.delays = group.megabytes(), []
    print("join, 95th percentile:", p95(await group.everyone(JOIN_SECONDS, group.join)))
    waits, cpu = await group.click_around()
    print(f"next or back, 95th percentile: {p95(waits)}; CPU a click: {cpu * 1000:.1f} ms")
    await group.everyone(ASK_SECONDS, group.ask)
    tokens = len(group.visitors) * TOKENS_A_REPLY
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
    runs = [read_run(data) for (data,) in STORE.execute("SELECT run FROM runs")]
    counts = (
        sum(event.text.count(" tok") + event.text.startswith("tok") for event in run.events)
        for run in runs
        if run.answer
    )
    return sum(count == len(tokens_of(0)) for count in counts)


async def measure(
    command: Sequence[str], count: int, soak_minutes: float, processes: int = 1
) -> None:
    async with a_class(command, count, processes) as group:
        await hold_a_class(group, soak_minutes)
        if command == CLASSROOM:
            await asyncio.sleep(2)
            print(f"runs stored with every token: {whole_runs()} of {group.runs}")


@click.command()
@click.option("--visitors", default=100)
@click.option("--processes", default=1, help="They share one data folder.")
@click.option("--usual", is_flag=True, help="Then measure the usual kind of app too.")
@click.option("--soak", default=0.0, metavar="MINUTES")
def main(visitors: int, processes: int, usual: bool, soak: float) -> None:
    print(f"Agentic RAG Lab, {visitors} visitors, processes: {processes}")
    asyncio.run(measure(CLASSROOM, visitors, soak, processes))
    if usual:
        print(f"The agent inside the page script, {visitors} visitors")
        asyncio.run(measure(USUAL, visitors, 0))


if __name__ == "__main__":
    main()
