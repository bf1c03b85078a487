"""What a built-in run costs beyond its model calls and searches, and in memory.

    python -m benchmarks.builtin_run

It asks through the real page, in Korean, whose embedder is the larger. The second question finds
the model loaded. Run `rag-lab doctor --prepare` first.
"""

import os
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import Page

from core.runs.run import Run, read_run
from scripts.app_in_browser import chromium, serving

QUESTIONS = {
    "first run": "라피더스의 기술 파트너는 어디야?",
    "later run": "NTIA는 몇 년에 설립됐어?",
}


def ask(page: Page, question: str, app: psutil.Process) -> tuple[Run, float]:
    """The finished run, and the most memory that the app and its model server held together."""
    page.locator(".st-key-ask-open button").first.click()
    page.locator(".st-key-question input").fill(question)
    page.keyboard.press("Enter")
    stop = page.locator(".st-key-control-stop button:enabled")
    stop.first.wait_for()
    peak = 0
    while stop.count():
        peak = max(peak, sum(p.memory_info().rss for p in [app, *app.children(recursive=True)]))
        time.sleep(1)
    page.get_by_test_id("stPopoverButton").first.click()
    with page.expect_download() as download:
        page.get_by_test_id("stDownloadButton").locator("button").first.click()
    page.keyboard.press("Escape")
    return read_run(Path(download.value.path()).read_bytes()), peak / 1e9


def main() -> None:
    environment = os.environ | {"RAG_LAB_MODEL": "builtin"}
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(environment, Path(folder) / "log") as app,
        chromium() as browser,
    ):
        page = browser.new_page(reduced_motion="reduce")
        page.goto(f"{app.url}/trace")
        for label, question in QUESTIONS.items():
            run, peak = ask(page, question, psutil.Process(app.process.pid))
            work = sum(c.seconds for c in run.calls) + sum(e.seconds or 0 for e in run.events)
            print(f"{label}: {run.ending} in {run.seconds:.1f} s, calls and searches {work:.1f} s,")
            print(f"  ratio {run.seconds / work:.3f}, memory {peak:.2f} GB")
            cached = ", ".join(f"{c.cached_tokens} of {c.input_tokens}" for c in run.calls)
            print(f"  prompt tokens from the cache, by step: {cached}", flush=True)


if __name__ == "__main__":
    main()
