"""On a slow computer, a page that moves by itself must not undo what a click did."""

import pytest
from playwright.sync_api import expect

from core.base.texts import text
from scripts.app_in_browser import settle
from tests.browser.conftest import ask, card
from tests.openai_server import final


@pytest.fixture
def slow_down(visit, request):
    def slow_down(page):
        """Returns a list that fills with the addresses that the page goes to."""
        request.addfinalizer(page.close)  # The next test must not be given this tab.
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        seen = []
        page.on("framenavigated", lambda frame: seen.append(frame.url.rpartition("/")[2]))
        return seen

    return slow_down


def test_a_guess_is_not_undone_while_its_runs_play(lesson, slow_down):
    page = lesson("descriptions")
    seen = slow_down(page)
    page.locator(".st-key-guess_second button").click()
    expect(page.locator(".side .verdict")).to_have_count(2)
    assert set(seen) == {"descriptions?screen=watch"}


@pytest.mark.slow
def test_next_is_not_undone_while_a_pair_plays(lesson, slow_down):
    page = lesson("cot?screen=watch")
    seen = slow_down(page)
    page.locator(".st-key-next-screen button").click()
    expect(page.locator(".takeaway")).to_be_visible()
    settle(page)
    assert set(seen) == {"cot?screen=understand"}


@pytest.mark.slow
def test_asking_while_start_plays_opens_the_trace(visit, app, model, slow_down):
    model.script(final("So."))
    page = visit(app.url, ready=".card.thought")
    seen = slow_down(page)
    ask(page, "Why?")
    expect(card(page, "answer")).to_have_text("So.")
    settle(page)
    expect(page.locator("h1")).to_have_text(text("trace.title", "en"))
    assert seen[-1].startswith("trace?run=")
