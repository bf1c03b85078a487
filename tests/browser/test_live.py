import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

from core.base.texts import text
from core.runs.run import read_run
from scripts.app_in_browser import free_port, serving
from tests.browser.conftest import app_environment, ask, card, click, control
from tests.conftest import KEY
from tests.openai_server import Failure, Silence, Stream, action, final

SEARCH = action("usa_ict", "main laws")
AWKWARD = "3~5년 10~20% US$5 US$9 **(AI)**은 ![](http://127.0.0.1:1/x.png) <b>{x}</b> :smile:"


def test_tokens_stream_into_cards_through_a_reload_and_a_page_switch(visit, app, model):
    gate = threading.Semaphore(0)
    first = Stream(
        "Thought: I need| the laws.\nAction: usa_ict\nAction Input: main| laws", gate=gate
    )
    model.script(first, Stream(final("The Act| of 1996."), gate=gate))
    page = visit(app.url)
    ask(page, "Which laws?")
    expect(card(page, "thought")).to_have_text("I need")
    gate.release()
    expect(card(page, "input")).to_have_text("main")
    expect(page.locator(".picture [aria-current]")).to_contain_text("Parser")  # not sent yet

    page.reload()
    expect(card(page, "input")).to_have_text("main")
    page.get_by_role("link", name="Start").click()
    expect(page.locator("h1")).to_have_text(text("start.title", "en"))
    gate.release()
    page.get_by_role("link", name="ReAct trace").click()
    expect(card(page, "answer")).to_have_text("The Act")

    control(page, "back").click()
    expect(card(page, "input")).to_have_text("main laws")
    page.get_by_role("radio", name="한국어").click()
    expect(control(page, "play")).to_contain_text("재생")
    gate.release()
    control(page, "play").click()
    expect(card(page, "answer")).to_have_text("The Act of 1996.")
    assert len(model.requests) == 2


def test_stop_while_the_model_is_silent(visit, app, model):
    silence = Silence()
    model.script(SEARCH, silence)
    page = visit(f"{app.url}/trace")
    ask(page, "Which laws?")
    expect(page.locator(".preview").first).to_contain_text("Competition reached")
    assert silence.reached.wait(60)
    control(page, "stop").click()
    expect(page.locator(".alert.note")).to_contain_text("was stopped")
    expect(card(page, "input")).to_have_text("main laws")
    assert silence.hung_up.wait(30)


@pytest.mark.slow
def test_text_stays_text_and_a_run_is_saved_and_opened_by_another(visit, app, model):
    model.script(final(AWKWARD))
    page = visit(f"{app.url}/trace")
    ask(page, f"What of {AWKWARD}")
    expect(card(page, "answer")).to_have_text(AWKWARD)
    expect(page.locator(".question")).to_contain_text(AWKWARD)
    expect(control(page, "stop")).to_be_disabled()
    click(page, "Save or open")
    with page.expect_download() as download:
        click(page, "Save this run")
    saved = Path(download.value.path()).read_bytes()
    assert (read_run(saved).answer, KEY.encode() in saved) == (AWKWARD, False)

    other = visit(page.url)
    expect(other.get_by_text(text("pick.unknown", "en"))).to_be_visible()
    click(other, "Save or open")
    for data, told in ((saved[:99], "not valid JSON"), (b'{"format": 9}', "newer version")):
        file = {"name": "a.json", "mimeType": "application/json", "buffer": data}
        other.locator("input[type=file]").set_input_files(file)
        expect(other.locator(".alert.problem")).to_contain_text(told)
    other.locator("input[type=file]").set_input_files(file | {"buffer": saved})
    expect(card(other, "answer")).to_have_text(AWKWARD)


def test_an_answers_numbers_lead_to_their_sentences_or_are_marked(visit, app, model):
    model.script(SEARCH, final("The act is from 1996, and it cost 4,321.5 dollars."))
    page = visit(f"{app.url}/trace")
    ask(page, "Which laws?")
    expect(card(page, "answer").locator("mark")).to_have_text("4,321.5")
    expect(page.locator(".alert.problem")).to_contain_text("4,321.5")
    card(page, "answer").get_by_role("link", name="1996").click()
    source = page.locator(".source:target")
    expect(source.locator("summary mark")).to_have_text("1996")
    source.locator("summary").click()
    expect(source.locator("p mark")).to_contain_text("Telecommunications Act")


def test_bad_questions_and_a_wrong_key_get_plain_messages(visit, app, model):
    model.script(SEARCH, Failure(401, f"Bad key {KEY}"))
    page = visit(f"{app.url}/trace")
    ask(page, " ")
    expect(page.locator(".alert.problem")).to_contain_text("question is empty")
    for question, told in (("x" * 2001, "too long"), ("Which laws?", "rejected the API key")):
        page.get_by_label("Your question").fill(question)
        page.get_by_label("Your question").press("Enter")
        expect(page.locator(".alert.problem")).to_contain_text(told)
    expect(card(page, "input")).to_have_text("main laws")
    assert KEY not in page.content()


@pytest.mark.slow
def test_runs_outlive_a_killed_app(visit, server, home, tmp_path):
    server.script(final("Kept."), SEARCH, Silence())
    launch = {
        "environment": app_environment(home, server),
        "log": tmp_path / "app.log",
        "port": free_port(),
    }
    with serving(**launch) as app:
        page = visit(f"{app.url}/trace")
        ask(page, "First?")
        expect(card(page, "answer")).to_have_text("Kept.")
        finished = page.url
        ask(page, "Second?")
        expect(page.locator(".preview").first).to_contain_text("Competition reached")
    with serving(**launch):
        page.reload()
        expect(page.locator(".alert.problem")).to_contain_text("cut off")
        expect(card(page, "input")).to_have_text("main laws")
        page.goto(finished)
        expect(card(page, "answer")).to_have_text("Kept.")
