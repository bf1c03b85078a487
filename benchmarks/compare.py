"""Start-up and click times beside another checkout's: python -m benchmarks.compare OTHER_FOLDER

The two take turns, so that both meet the same noise. Each time is the server's, from a request to
the page's last message; a browser's drawing is not in it. On a busy machine, go by the CPU time.
"""

import asyncio
import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from pathlib import Path

import click
import httpx2
import psutil

from benchmarks.load.group import CLICKS
from benchmarks.load.visitor import Visitor
from core.base.paths import ROOT
from scripts.app_in_browser import serving

PAGES = {  # by their paths, with a screen that shows recordings
    "cot": "screen=watch",
    "descriptions": "screen=watch",
    "plain-vs-agent": "screen=watch",
    "review": "screen=quiz",
    "trace": "run=compare",
}
REPEATS = 5


async def visit(url: str) -> AsyncIterator[str]:
    """Names each thing when it is done."""
    await (visitor := Visitor()).join(url, httpx2.AsyncHTTPTransport())
    yield "start-up, to the first lesson"
    for page, query in PAGES.items():
        for repeat in range(REPEATS + 1):
            visitor.query = query
            await visitor.redraw(page_name=page)
            yield f"/{page}, again" if repeat else f"/{page}, the first time"
    for key in CLICKS * REPEATS:
        await visitor.click(key)
        yield "Next or Back on the trace"
    await visitor.leave()


async def one_round(checkout: Path, bytecode: str) -> list[tuple[str, float, float]]:
    """Each thing's name, its time, and the server's CPU time."""
    command = (sys.executable, str(checkout / "launch.py"), "serve", "--port")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        environment = os.environ | {
            "RAG_LAB_HOME": home,
            "PYTHONPATH": "",  # It could lead one checkout to the other's modules.
            "PYTHONPYCACHEPREFIX": bytecode,
            "PYTHONDONTWRITEBYTECODE": "",
        }
        times, began, spent = [], time.perf_counter(), 0.0
        with serving(environment, Path(home) / "log", command) as app:
            async for name in visit(app.url):
                now, cpu = time.perf_counter(), sum(psutil.Process(app.process.pid).cpu_times()[:2])
                times.append((name, now - began, cpu - spent))
                began, spent = now, cpu
    return times


@click.command()
@click.argument("other", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--rounds", default=5, help="After one more, which only compiles the modules.")
def main(other: Path, rounds: int) -> None:
    taken: dict[str, dict[int, list[list[float]]]] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as folder:
        bytecode = sys.pycache_prefix or folder  # Neither checkout is written to.
        for round_ in range(rounds + 1):
            for side, checkout in enumerate((other, ROOT)):
                times = asyncio.run(one_round(checkout, bytecode))
                for name, *seconds in times if round_ else ():
                    taken[name][side].append(seconds)
    print(f"{'ms, other -> this':34}{'median time':>23}{'mean CPU time':>23}")
    for name, sides in taken.items():
        waits = (statistics.median(wait for wait, _ in each) for each in sides.values())
        cpu = (statistics.mean(cpu for _, cpu in each) for each in sides.values())
        print(f"{name:34}{beside(*waits)}{beside(*cpu)}")


def beside(theirs: float, ours: float) -> str:
    return f"{theirs * 1000:7.0f} ->{ours * 1000:6.0f}  x{ours / max(theirs, 0.001):4.2f}"


if __name__ == "__main__":
    main()
