"""What a learner typed, scored or asked is not lost, and one gesture is one action."""

import pytest
from playwright.sync_api import expect

from core.base.texts import text
from scripts.app_in_browser import free_port, serving, settle
from tests.browser.conftest import app_environment, card, click
from tests.openai_server import Failure, calling, picking_the_first_tool

OWN = "descriptions?screen=exercise&exercise-way=own"


def description(page):
    return page.locator(".st-key-description-library-en").get_by_role("textbox")


def describe(page, words):
    description(page).fill(words)
    description(page).press("Enter")
    settle(page)


def score(page, server):
    """Returns how many requests it took."""
    server.script(otherwise=picking_the_first_tool)
    page.locator(".st-key-run-own button").click()
    expect(page.locator(".st-key-run-own")).to_have_count(0)
    expect(page.locator(".st-key-stop-own button")).to_be_disabled()  # It keeps its place.
    return len(server.requests)


@pytest.mark.slow
def test_own_descriptions_and_their_scores_are_kept(visit, server, home, tmp_path):
    environment, log, port = app_environment(home, server), tmp_path / "app.log", free_port()
    with serving(environment, log, port=port) as app:
        page = visit(f"{app.url}/{OWN}", ready=".exercise")
        describe(page, "Books.")
        assert not server.requests
        page.locator(".st-key-next-screen button").click()
        expect(page.locator(".takeaway")).to_be_visible()
        page.get_by_role("radio", name=text("screen.exercise", "en")).click()
        expect(description(page)).to_have_value("Books.")
        assert score(page, server) == 12
        describe(page, "Books and fines.")
        expect(page.locator("button.cell")).to_have_count(0)
        assert score(page, server) == 12

    with serving(environment | {"RAG_LAB_MODEL": "other-model"}, log, port=port):
        page.goto(f"{app.url}/{OWN}")
        expect(description(page)).to_have_value("Books and fines.")
        expect(page.locator("button.cell")).to_have_count(12)
        assert score(page, server) == 12


@pytest.mark.slow
def test_a_second_tab_offers_the_first_tabs_text_back(lesson):
    first = lesson(OWN)
    second = first.context.new_page()
    second.goto(first.url)
    expect(description(second)).to_be_visible()
    describe(first, "Otters.")
    describe(second, "Badgers.")
    expect(second.locator(".alert")).to_contain_text("Otters.")
    click(second, text("field.swap", "en"))
    expect(description(second)).to_have_value("Otters.")
    expect(second.locator(".alert")).to_contain_text("Badgers.")


@pytest.mark.slow
def test_a_double_click_deletes_one_file(lesson):
    page = lesson("documents")
    files = [{"name": f"{n}.txt", "mimeType": "text/plain", "buffer": n.encode()} for n in "abc"]
    page.locator("input[type=file]").set_input_files(files)
    delete = page.locator('[class*="st-key-delete-"] button')
    expect(delete).to_have_count(3)
    delete.first.click()
    expect(delete).to_have_count(2)
    delete.first.hover()  # The next file's button has moved under the pointer.
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.get_by_role("radio", name=text("screen.agent", "en")).click()
    page.get_by_role("radio", name=text("screen.files", "en")).click()
    expect(page.locator("input[type=file]")).to_be_attached()
    expect(delete).to_have_count(2)


@pytest.mark.slow
def test_a_conversation_outlives_a_failure_and_is_in_the_questions_language(lesson, model):
    page = lesson("many-tools?screen=memory&lang=ko")
    address = page.url

    def ask(question, *replies):
        model.script(*replies)
        page.get_by_label(text("documents.question", "ko"), exact=True).fill(question)
        page.get_by_label(text("documents.question", "ko"), exact=True).press("Enter")

    def follow_up():
        click(page, text("many_tools.follow_up", "ko"))

    follow_up()
    ask("How many P0003?", calling(("table_query", {"query": "P0003"})), "Three of them.")
    expect(card(page, "answer")).to_have_text("Three of them.")
    sent = model.requests[1]
    assert f"{sent['tools']}{sent['messages'][-1]}".isascii()
    follow_up()
    expect(page.locator(".turn").last).to_contain_text("Three of them.")
    ask("And its price?", Failure(400))
    expect(page.locator(".alert.problem")).to_be_visible()
    page.goto(address)
    follow_up()
    ask("And its price?", "Ten.")
    expect(card(page, "answer")).to_have_text("Ten.")
    assert "Three of them." in str(model.requests[0]["messages"])
