"""Starts the real app and a real Chromium, for tests, benchmarks and screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, Page, sync_playwright

from core.base.paths import ROOT

BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
)
CHROMIUM = next(filter(None, map(shutil.which, BROWSERS)), None)
RAG_LAB = (sys.executable, str(ROOT / "launch.py"), "serve", "--port")
CLASSROOM = (*RAG_LAB[:-1], "--classroom", "--port")
AT_REST = """() => new Promise(resolve => {
    let quiet = 0;
    const look = setInterval(() => {
        const busy = !document.querySelector("[data-test-script-state=notRunning]")
            || document.querySelector("[data-stale=true], [data-testid=stSkeleton]");
        quiet = busy ? 0 : quiet + 1;
        if (quiet > 5) resolve(clearInterval(look) ?? true);
    }, 50);
})"""

# A port that the system picks may be picked again before it is used, so these are below its range.
# Each process begins at its own place.
_ports = cycle(range(first := 20_000 + os.getpid() % 60 * 200, first + 200))


class App(NamedTuple):
    url: str
    process: subprocess.Popen[bytes]


def free_port() -> int:
    return next(port for port in _ports if not _listening(port))


@contextmanager
def serving(
    environment: Mapping[str, str], log: Path, command: Sequence[str] = RAG_LAB, port: int = 0
) -> Iterator[App]:
    """`command` lacks only the port. No request is made, so the caller's is the first."""
    port = port or free_port()
    with log.open("ab") as output:
        process = subprocess.Popen(
            [*command, str(port)],
            env={**environment, "STREAMLIT_SERVER_HEADLESS": "true"},
            cwd=log.parent,
            stdout=output,
            stderr=output,
        )
    try:
        wait_for_port(port, process, log)
        yield App(f"http://127.0.0.1:{port}", process)
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def settle(page: Page) -> None:
    """Waits until the server has drawn everything, and nothing plays."""
    page.wait_for_function(AT_REST)


def wait_for_port(port: int, process: subprocess.Popen[bytes], log: Path) -> None:
    while not _listening(port):
        if process.poll() is not None:
            raise RuntimeError(log.read_text(encoding="utf-8"))
        time.sleep(0.02)


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
