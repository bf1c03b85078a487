import pytest
from playwright.sync_api import expect

from core.course.recordings import (
    CHAPTER_QUESTIONS,
    SHIPPED,
    agent_take,
    find_recording,
    half_answer_take,
)
from scripts.app_in_browser import serving
from tests.browser.conftest import card, click, control
from tests.conftest import clean_environment

COMPARE = find_recording(agent_take("compare", "en"), SHIPPED)


def bottom(locator):
    box = locator.bounding_box()
    return box["y"] + box["height"]


@pytest.mark.parametrize("language", ["en", "ko"])
def test_start_plays_by_itself_on_one_screen_and_stores_nothing(visit, home, tmp_path, language):
    half = find_recording(half_answer_take(language), SHIPPED)
    agent = find_recording(agent_take("compare", language), SHIPPED)
    with serving(clean_environment(home), tmp_path / "app.log") as app:
        page = visit(app.url, locale=language)
        main_button = page.get_by_test_id("stBaseButton-primary")
        expect(page.locator(".card.answer").first).to_contain_text(half.answer[:30])
        expect(page.locator(".lab .aside").last).to_contain_text("5.1 GB")
        expect(page.locator(".preview").first).to_be_visible()
        assert bottom(main_button) <= 720
        expect(card(page, "answer")).to_have_text(agent.answer)
        expect(page.locator(".facts .found")).to_have_count(6)
        fold_out = page.get_by_test_id("stMain").get_by_test_id("stExpander")
        assert bottom(fold_out) <= 720

        fold_out.locator("summary").click()
        expect(page.get_by_test_id("stCode")).to_contain_text("create_retriever_tool")
        main_button.click()
        expect(page.locator("h1")).to_contain_text("ReAct")
    assert list(home.iterdir()) == []


def test_a_deep_link_as_a_servers_first_request(visit, home, tmp_path):
    with serving(clean_environment(home), tmp_path / "app.log") as app:
        page = visit(f"{app.url}/trace?run=cooperation&card=3&lang=ko")
        expect(page.locator(".st-key-menu")).to_contain_text("ReAct 따라가기")
        expect(page.locator(".question")).to_contain_text("협력 사례")
        expect(page.locator(".facts .found")).to_have_count(2)
        (cookie,) = [c for c in page.context.cookies() if c["name"] == "rag_lab_visitor"]
        assert cookie["httpOnly"]
    assert "http://127.0.0.1" in (tmp_path / "app.log").read_text("utf-8")


def test_stepping_ticks_facts_moves_the_diagram_and_survives_a_reload(visit, app):
    page = visit(f"{app.url}/trace")
    here = page.locator(".loop [aria-current]")
    expect(here).to_have_text("Thought")
    for place, found in (("Action", 0), ("Observation", 2)):
        control(page, "next").click()
        expect(here).to_have_text(place)
        expect(page.locator(".facts .found")).to_have_count(found)
    expect(page.locator(".narration")).to_contain_text("2 of 4")
    page.reload()
    expect(here).to_have_text("Observation")
    control(page, "back").click()
    expect(page.locator(".facts .found")).to_have_count(0)
    control(page, "play").click()
    expect(page.locator(".facts .found")).to_have_count(2)
    control(page, "play").click()
    expect(control(page, "play")).to_contain_text("Play")


def test_the_quiz_asks_before_the_action(visit, app):
    page = visit(f"{app.url}/trace")
    page.get_by_text("Let me guess each tool").click()
    expect(page.get_by_text("Which tool next?")).to_be_visible()
    expect(card(page, "action")).to_have_count(0)
    expect(page.locator(".raw")).to_have_count(0)
    click(page, COMPARE.events[1].tool)
    expect(page.locator(".alert.good")).to_contain_text("so did the model")
    expect(card(page, "action")).to_have_text(COMPARE.events[1].tool)


def test_a_step_opens_to_its_prompt_the_log_the_code_and_the_page(visit, app):
    page = visit(f"{app.url}/trace?card=6")
    expect(page.locator(".prompt .input-slot")).to_have_text(COMPARE.spec.question)
    expect(page.locator(".prompt ins").last).to_contain_text(COMPARE.events[2].sources[0].text)
    sent = [message["content"] for message in COMPARE.calls[1].request["messages"]]
    assert page.locator(".prompt pre").all_text_contents() == sent
    page.get_by_role("tab", name="verbose=True").click()
    expect(page.locator(".log")).to_contain_text(f"Action: {COMPARE.events[4].tool}")
    page.get_by_role("tab", name="book's code").click()
    expect(page.get_by_test_id("stCode").nth(1)).to_contain_text("def react(")
    click(page, ".pdf p.3")
    expect(page.get_by_role("dialog").locator("mark")).to_have_text(
        COMPARE.events[5].sources[0].text
    )
    expect(page.get_by_role("dialog").locator("img")).to_have_js_property("naturalWidth", 900)


@pytest.mark.parametrize("language", ["en", "ko"])
def test_every_step_fits_a_projector(visit, app, language):
    page = visit(f"{app.url}/trace?lang={language}")
    for question in CHAPTER_QUESTIONS:
        events = find_recording(agent_take(question, language), SHIPPED).events
        page.goto(f"{app.url}/trace?run={question}&card=1")
        for event in events[1:]:
            control(page, "next").click()
            expect(page.locator(f".loop .{event.kind}[aria-current]")).to_be_visible()
            assert bottom(page.locator(".st-key-stage")) <= 720


@pytest.mark.parametrize("path", ["", "trace?card=3"])
def test_nothing_sticks_out_on_a_phone(visit, app, path):
    page = visit(f"{app.url}/{path}", width=390, height=800)
    expect(page.locator(".preview").first).to_be_visible()
    edges = page.get_by_test_id("stMain").locator(
        ".card, .loop, .facts, .preview, button:not([role=tab])"
    )
    assert max(edges.evaluate_all("all => all.map(e => e.getBoundingClientRect().right)")) <= 390
