"""From starting the server to the first lesson on screen, beside a Streamlit app that has only a
title. Also the app's memory after both pages have shown recordings.

    python -m benchmarks.cold_start
"""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import psutil
from playwright.sync_api import Browser

from scripts.app_in_browser import RAG_LAB, chromium, serving

ROUNDS = 5


def first_paint(browser: Browser, folder: Path, command: Sequence[str], selector: str) -> float:
    with browser.new_context() as context:
        page, began = context.new_page(), time.perf_counter()
        with serving(os.environ, folder / "log", command) as app:
            page.goto(app.url, wait_until="commit")
            page.wait_for_function("selector => document.querySelector(selector)", arg=selector)
            return time.perf_counter() - began


def megabytes_with_recordings(browser: Browser, folder: Path) -> float:
    with serving(os.environ, folder / "log") as app:
        page = browser.new_page()
        page.goto(app.url)
        page.wait_for_selector(".st-key-stage .card.answer", timeout=60_000)
        page.goto(f"{app.url}/trace?run=four_parts&card=3")
        page.get_by_role("button", name=".pdf").first.click()
        page.get_by_role("dialog").locator("img").wait_for()
        return psutil.Process(app.process.pid).memory_info().rss / 1e6


def main() -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        os.environ["RAG_LAB_HOME"] = name
        (folder / "title.py").write_text("import streamlit as st\nst.title('Hi')", encoding="utf-8")
        local = ("--server.address=127.0.0.1", "--browser.gatherUsageStats=false")
        title_only = (sys.executable, "-m", "streamlit", "run", "title.py", *local, "--server.port")
        apps = ((title_only, "h1"), (RAG_LAB, ".narration"))
        # In turns, so that both meet the same noise. The first round only warms the disk cache.
        rounds = [[first_paint(browser, folder, *app) for app in apps] for _ in range(ROUNDS + 1)]
        bare, lab = (statistics.median(times) for times in zip(*rounds[1:], strict=True))
        print(f"title only {bare:.2f} s, first lesson {lab:.2f} s, ratio {lab / bare:.2f}")
        print(f"memory with recordings {megabytes_with_recordings(browser, folder):.0f} MB")


if __name__ == "__main__":
    main()
