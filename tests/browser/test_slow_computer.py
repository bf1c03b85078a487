"""On a slow computer, a page that moves by itself must not undo what a click did."""

from playwright.sync_api import expect

from tests.browser.conftest import click


def test_a_click_is_not_undone_while_a_run_plays(lesson):
    page = lesson("descriptions")
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
    seen = []
    page.on("framenavigated", lambda frame: seen.append(frame.url.rpartition("/")[2]))
    click(page, "B does better")
    expect(page.locator(".side .verdict")).to_have_count(2)
    assert set(seen) == {"descriptions?screen=watch"}
