"""The server's time for each recorded screen, and for a slider move: python -m benchmarks.pages"""

import asyncio
import os
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import cycle
from pathlib import Path

import httpx2
from streamlit.proto.WidgetStates_pb2 import WidgetState

from benchmarks.load.visitor import Visitor
from core.experiments.claims.temperature import TEMPERATURES
from scripts.app_in_browser import serving

SCREENS = {
    "cot": ("predict", "watch", "understand"),
    "descriptions": ("watch", "exercise", "understand"),
    "temperature": ("dial", "understand"),
    "plain-vs-agent": ("watch", "understand"),
}
ROUNDS = 9


async def report(name: str, act: Callable[[], Awaitable[None]]) -> None:
    """From the request to the page's last message. The first round reads the recordings."""
    times = []
    for _ in range(ROUNDS + 1):
        began = time.perf_counter()
        await act()
        times.append((time.perf_counter() - began) * 1000)
    print(f"{name:28} first {times[0]:4.0f} ms, then {statistics.median(times[1:]):3.0f} ms")


async def measure(url: str) -> None:
    visitor = Visitor()
    await visitor.join(url, httpx2.AsyncHTTPTransport())
    for page, screens in SCREENS.items():
        for screen in screens:
            visitor.query = f"screen={screen}"
            await report(f"{page} {screen}", partial(visitor.redraw, page_name=page))
    visitor.query = "screen=dial"
    await visitor.redraw(page_name="temperature")
    slider, values = WidgetState(id=visitor.widgets["temperature-en"][0]), cycle(TEMPERATURES)

    async def move() -> None:
        slider.double_array_value.data[:] = [next(values)]
        await visitor.redraw(slider)

    await report("a slider move", move)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(os.environ | {"RAG_LAB_HOME": folder}, Path(folder) / "log") as app,
    ):
        asyncio.run(measure(app.url))
