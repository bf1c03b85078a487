"""Start and the trace, on recordings."""

import re

import pytest
from playwright.sync_api import expect

from core.base.texts import text
from core.course.folder import shipped
from core.experiments.claims import plain_vs_agent
from core.experiments.matching import recorded
from scripts.app_in_browser import serving, settle
from tests.browser.conftest import card, click, control
from tests.conftest import clean_environment


@pytest.fixture
def compare():
    return recorded(plain_vs_agent.traced("en", shipped())).column("react")["compare"].runs[0]


def lit_part(page):
    return page.locator(".picture [aria-current]")


def card_of(run, kind, number=1):
    """The `?card=` that ends on that event."""
    return [at for at, event in enumerate(run.events, start=1) if event.kind == kind][number - 1]


def test_start_plays_by_itself_when_in_view_and_stores_nothing(visit, home, tmp_path):
    with serving(clean_environment(home), tmp_path / "app.log") as app:
        page = visit(app.url, 390, 200, ready=".picture")
        page.wait_for_timeout(3000)  # It would have begun by now.
        expect(page.locator(".card")).to_have_count(0)
        page.set_viewport_size({"width": 390, "height": 800})
        page.locator(".traveller.action").wait_for(state="attached")
        expect(page.locator(".picture .row")).to_have_count(1)

        page.get_by_role("radio", name="Plain RAG").click()
        expect(page.locator(".picture.line")).to_be_visible()
        click(page, text("pipeline.title", "en"))
        expect(page.get_by_test_id("stCode")).to_contain_text("create_retriever_tool")
        page.keyboard.press("Escape")
        page.get_by_test_id("stBaseButton-primary").click()
        expect(page.locator("h1")).to_contain_text("ReAct")
    assert list(home.iterdir()) == []


def test_a_deep_link_as_a_servers_first_request(visit, home, tmp_path):
    with serving(clean_environment(home), tmp_path / "app.log") as app:
        page = visit(f"{app.url}/trace?run=cooperation&card=3&lang=ko")
        expect(page.locator(".menu")).to_contain_text(text("page.trace", "ko"))
        expect(page.locator(".question")).to_contain_text("협력 사례")
        expect(lit_part(page)).to_have_attribute("data-part", "scratchpad")
        (cookie,) = [c for c in page.context.cookies() if c["name"] == "rag_lab_visitor"]
        assert cookie["httpOnly"]
    assert "http://127.0.0.1" in (tmp_path / "app.log").read_text("utf-8")


def test_the_korean_trace_opens_on_a_sound_wording_and_points_out_a_false_claim(visit, app):
    page = visit(f"{app.url}/trace?run=compare&card=30&lang=ko")
    expect(page.locator(".narration")).to_contain_text(text("narration.answer", "ko"))
    expect(page.get_by_role("button", name=text("trace.picked", "ko"))).to_be_visible()
    day = re.search(r"\d{4}-\d\d-\d\d", page.locator(".picture .caption").inner_text())[0]
    click(page, text("measured.open", "ko"))
    expect(page.get_by_test_id("stPopoverBody")).to_contain_text(day)
    page.locator(".st-key-recorded-model-trace input").click()
    page.get_by_role("option", name="8b").click()
    settle(page)
    while control(page, "next").is_enabled():
        control(page, "next").click()
        settle(page)
    expect(page.locator(".narration")).to_contain_text("틀린 내용")


def test_the_picture_follows_the_steps_through_a_reload_and_a_language(visit, app, compare):
    page = visit(f"{app.url}/trace?card={card_of(compare, 'action')}")
    action = compare.events[card_of(compare, "action") - 1]
    expect(lit_part(page)).to_contain_text(action.tool)
    expect(page.locator(".facts .found, .picture .row")).to_have_count(0)
    control(page, "next").click()
    expect(lit_part(page)).to_have_attribute("data-part", "scratchpad")
    expect(page.locator(".picture .row")).to_contain_text(action.tool)
    expect(page.locator(".facts .found").first).to_be_visible()

    page.reload()
    page.get_by_role("radio", name="한국어").click()
    expect(lit_part(page)).to_contain_text(text("part.scratchpad", "ko"))
    control(page, "back").click()
    expect(page.locator(".facts .found, .picture .row")).to_have_count(0)
    control(page, "play").click()
    expect(page.locator(".picture .row").first).to_be_visible()


def test_the_browsers_back_closes_a_dialog(visit, app):
    page = visit(app.url)
    page.locator(".st-key-next-page button").click()
    click(page, text("tab.log", "en"))
    expect(page.get_by_role("dialog")).to_be_visible()
    page.go_back()
    expect(page.locator("h1")).to_have_text(text("start.title", "en"))
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_the_quiz_asks_before_the_action(visit, app, compare):
    page, tool = visit(f"{app.url}/trace"), compare.events[1].tool
    page.get_by_text(text("quiz.switch", "en")).click()
    expect(page.get_by_text(text("quiz.question", "en"))).to_be_visible()
    expect(card(page, "action")).to_have_count(0)
    page.locator('[data-part="model"]').click()
    expect(page.get_by_role("dialog")).to_contain_text(text("picture.guess_first", "en"))
    page.keyboard.press("Escape")
    page.locator('[class*="st-key-guess-"]').get_by_role("button", name=tool).click()
    expect(page.locator(".alert.good")).to_contain_text("so did the model")
    expect(card(page, "action")).to_have_text(tool)


def test_a_step_opens_to_its_prompt_the_log_the_code_and_the_page(visit, app, compare):
    page = visit(f"{app.url}/trace?card={card_of(compare, 'observation')}")
    passage = compare.events[card_of(compare, "observation") - 1].sources[0]
    dialog = page.get_by_role("dialog")

    def close():
        page.keyboard.press("Escape")
        expect(dialog).to_have_count(0)
        settle(page)

    page.locator(".st-key-passage-0-0 button").click()
    expect(dialog.locator("mark")).to_have_text(passage.text)
    expect(dialog.locator("img")).to_have_js_property("naturalWidth", 900)
    close()
    click(page, text("tab.log", "en"))
    expect(dialog.locator(".log")).to_contain_text(f"Action: {compare.events[1].tool}")
    close()
    click(page, text("tab.book", "en"))
    expect(dialog).to_contain_text("def react(")
    close()
    control(page, "next").click()
    expect(page.locator(".narration")).to_contain_text("Step 2")
    page.locator('[data-part="prompt"]').press("Enter")
    expect(dialog.locator(".prompt ins").last).to_contain_text(passage.text)
    sent = [message["content"] for message in compare.calls[1].request["messages"]]
    assert dialog.locator(".prompt pre").all_text_contents() == sent


@pytest.mark.parametrize("path", ["?projector=1", "be-the-agent?projector=1"])
@pytest.mark.slow
def test_a_projectors_keys_reach_the_end_of_every_box(visit, app, path):
    """Before the keys leave a screen, each text has had its last line in view."""
    unread = """() => [...document.querySelectorAll("[data-testid=stMain] .lab *")]
        .filter(box => box.offsetHeight && /auto|scroll/.test(getComputedStyle(box).overflowY))
        .map(box => [box.textContent.slice(0, 30),
                     box.scrollHeight - Math.abs(box.scrollTop) - box.clientHeight > 4])"""
    page, boxes = visit(f"{app.url}/{path}", ready=".where", reduced_motion="reduce"), {}
    place = page.locator("[data-place]").last
    first = place.get_attribute("data-place")
    while place.get_attribute("data-place") == first:
        for box, has_more in page.evaluate(unread):
            boxes[box] = boxes.get(box, True) and has_more
        page.keyboard.press("ArrowRight")
        settle(page)
    assert boxes and not any(boxes.values()), boxes
