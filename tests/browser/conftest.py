import os
import re
import shutil
import sys

import pytest
from playwright.sync_api import expect

from core.base.paths import ROOT
from scripts.app_in_browser import CHROMIUM, chromium, serving
from tests.conftest import KEY, clean_environment
from tests.openai_server import OpenAIServer

expect.set_options(timeout=60_000)
DRAWN = """() => !document.querySelector(
    "[data-test-script-state=running], [data-testid=stSkeleton]")"""
# A pattern is matched outside Python, so a page's own files do not wait for the test.
ANOTHER_HOST = re.compile(r"^(?!https?://(127\.0\.0\.1|localhost):)")
# From now on, Skip is pressed whenever two runs begin to play side by side. Like a person, it
# lets the page come to rest first: ui/widgets/clock.js says what a click undoes before that.
SKIP_EACH_PAIR = """() => void setInterval(seen => {
    const skip = document.querySelector(".st-key-pair-skip button");
    if (!skip || seen.has(skip)) return;
    seen.add(skip);
    setTimeout(() => requestIdleCallback(() => skip.click()), 500);
}, 100, new WeakSet())"""
FORGET = """() => {
    Storage.prototype.setItem = () => {};  // The page runs for a moment longer.
    if (location.protocol == "http:") localStorage.clear(), sessionStorage.clear();
}"""
# The app holds each card of a live run for a second or two. tests/ui/test_player.py covers that.
WITH_NO_DWELL = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from ui.session.player import LIVE_DWELL
LIVE_DWELL.clear()
import launch
launch.main()
"""


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH.")
    with chromium() as running:
        yield running


@pytest.fixture(scope="package")
def model():
    with OpenAIServer() as running:
        yield running
        running.shutdown()


def app_environment(home, model):
    chosen = {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": KEY, "RAG_LAB_MODEL": "test-model"}
    return clean_environment(home) | chosen


@pytest.fixture(scope="package")
def app(browser, model, tmp_path_factory, cached_models):
    """It has the vocabulary, and no embedder."""
    folder = tmp_path_factory.mktemp("app")
    shutil.copytree(cached_models[0], folder / "models" / cached_models[0].name)
    command = (sys.executable, "-c", WITH_NO_DWELL, "serve", "--port")
    with serving(app_environment(folder, model), folder / "app.log", command) as running:
        yield running
    assert "Traceback" not in (folder / "app.log").read_text("utf-8")
    assert not [path for path in folder.rglob("*.*") if b"sk-t" in path.read_bytes()]


@pytest.fixture
def lesson(visit, app):
    return lambda path, **options: visit(f"{app.url}/{path}", ready=".lab", **options)


@pytest.fixture(scope="package")
def kept_tabs():
    """One for each browser. Streamlit opens in half the time in a tab that has had it before."""
    return {}


@pytest.fixture
def visit(browser, kept_tabs):
    """Opens a URL as a new visitor. No page may ask another host, or have a script fail.

    A test's first visitor gets the kept tab, unless `options` ask for a browser of another kind.
    """
    pages, foreign, errors = [], [], []

    def note_error(error):
        errors.append(error.message)

    def open_page(url, width=1280, height=720, ready=".narration", **options):
        if pages or options or browser not in kept_tabs:
            page = browser.new_context(**options).new_page()
        else:
            page = kept_tabs.pop(browser)
        pages.append((page, options))
        page.set_viewport_size({"width": width, "height": height})
        page.context.set_default_timeout(60_000)
        page.context.route(
            ANOTHER_HOST,
            lambda route: (foreign.append(route.request.url), route.abort()),
        )
        page.on("pageerror", note_error)
        page.goto(url)
        expect(page.locator(ready).first).to_be_visible()
        page.wait_for_function(DRAWN)
        return page

    yield open_page
    for page, options in pages:
        if options or browser in kept_tabs or page.context.pages != [page]:
            page.context.close()
        else:
            page.remove_listener("pageerror", note_error)
            kept_tabs[browser] = emptied(page)
    assert (foreign, errors) == ([], [])


def emptied(page):
    """The tab, with nothing left of its visitor."""
    page.evaluate(FORGET)
    page.goto("about:blank")
    page.context.clear_cookies()
    page.context.unroute(ANOTHER_HOST)
    return page


def click(page, name):
    page.get_by_role("button", name=name).first.click()


def control(page, name):
    return page.locator(f".st-key-control-{name} button:visible")


def card(page, kind):
    return page.locator(f".st-key-stage .card.{kind} .body")


def ask(page, question):
    click(page, "Ask your own")
    page.get_by_label("Your question").fill(question)
    page.get_by_role("button", name="Ask", exact=True).click()
