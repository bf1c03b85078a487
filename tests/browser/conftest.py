import os
import re
import shutil

import pytest
from playwright.sync_api import expect

from scripts.app_in_browser import CHROMIUM, chromium, serving
from tests.conftest import KEY, clean_environment
from tests.openai_server import OpenAIServer

expect.set_options(timeout=60_000)
DRAWN = """() => !document.querySelector(
    "[data-test-script-state=running], [data-testid=stSkeleton]")"""
# A pattern is matched outside Python, so a page's own files do not wait for the test.
ANOTHER_HOST = re.compile(r"^(?!https?://(127\.0\.0\.1|localhost):)")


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
    with serving(app_environment(folder, model), folder / "app.log") as running:
        yield running
    assert "Traceback" not in (folder / "app.log").read_text("utf-8")
    assert not [path for path in folder.rglob("*.*") if b"sk-t" in path.read_bytes()]


@pytest.fixture
def lesson(visit, app):
    return lambda path, **options: visit(f"{app.url}/{path}", ready=".lab", **options)


@pytest.fixture
def visit(browser):
    """Opens a URL as a new visitor. No page may ask another host, or have a script fail."""
    contexts, foreign, errors = [], [], []

    def open_page(url, width=1280, height=720, ready=".narration", **options):
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        contexts.append(context)
        context.set_default_timeout(60_000)
        context.route(
            ANOTHER_HOST,
            lambda route: (foreign.append(route.request.url), route.abort()),
        )
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.message))
        page.goto(url)
        expect(page.locator(ready).first).to_be_visible()
        page.wait_for_function(DRAWN)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert (foreign, errors) == ([], [])


def click(page, name):
    page.get_by_role("button", name=name).first.click()


def control(page, name):
    return page.locator(f".st-key-control-{name} button:visible")


def card(page, kind):
    return page.locator(f".st-key-stage .card.{kind} .body, .st-key-start-agent .card.{kind} .body")


def ask(page, question):
    click(page, "Ask your own")
    page.get_by_label("Your question").fill(question)
    page.get_by_role("button", name="Ask", exact=True).click()
