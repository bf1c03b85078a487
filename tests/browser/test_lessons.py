"""Each experiment page's main path."""

from pathlib import Path

from playwright.sync_api import expect

from core.base.texts import text
from core.course.folder import shipped
from core.experiments.claims import cot, exercise, plain_vs_agent
from core.experiments.matching import recorded
from tests.browser.conftest import SKIP_EACH_PAIR, card, click
from tests.openai_server import calling, verdict


def guess_and_watch(page):
    page.evaluate(SKIP_EACH_PAIR)
    click(page, text("guess.second", "en"))
    expect(page.locator(".side")).to_have_count(2)
    expect(page.locator(".alert").first).to_contain_text("guessed")
    expect(page.locator(".side .verdict")).to_have_count(2)


def screen(page, name):
    page.get_by_role("radio", name=text(f"screen.{name}", "en")).click()


def test_chain_of_thought(lesson):
    page = lesson("cot")
    guess_and_watch(page)
    screen(page, "understand")
    score = recorded(cot.whole_set("en")).score("few_shot_cot")
    expect(page.locator(".counts")).to_contain_text(f"{score.correct} / {score.n}")
    click(page, text("measured.open", "en"))
    page.locator(".st-key-open-cot-recap button").click()
    expect(page.locator("button.cell")).to_have_count(5 * score.n)
    with page.expect_download() as saved:
        click(page, "Save as CSV")
    assert Path(saved.value.path()).read_text("utf-8-sig").startswith("experiment,language")
    page.locator("button.cell").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("The exact prompt")


def test_tool_descriptions(lesson):
    page = lesson("descriptions")
    expect(page.locator(".picture .drawer")).to_have_count(4)
    guess_and_watch(page)
    screen(page, "exercise")
    page.get_by_text("When to use it").click()
    score = recorded(exercise.builder("en", shipped())).score("builder_when")
    expect(page.locator(".described")).to_contain_text("Use it")
    expect(page.locator(".score")).to_contain_text(f"{score.correct} of 12 right")
    page.locator("button.cell").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("The exact prompt")


def test_temperature(lesson):
    page = lesson("temperature?screen=dial&temperature=0")
    whole_reply = page.locator(".totals td").last
    expect(whole_reply).to_have_text("0%")
    cold = page.locator(".replies").inner_text()
    page.get_by_role("slider").press("End")
    expect(page.locator("h2.over").last).to_contain_text("Temperature 2")
    assert page.locator(".replies").inner_text() != cold
    expect(whole_reply).to_contain_text("or more")


def test_plain_or_agent(lesson):
    page = lesson("plain-vs-agent")
    guess_and_watch(page)
    expect(page.get_by_text("Input tokens")).to_be_visible()
    screen(page, "understand")
    expect(page.locator(".figures").first).to_contain_text("Multi-hop")
    assert recorded(plain_vs_agent.whole_set("en", shipped())).is_whole


def test_tool_calling(lesson):
    page = lesson("tool-calling?screen=watch")
    expect(page.locator(".raw").last).to_contain_text('"arguments"')
    click(page, "Next: The graph")
    expect(page.locator(".way")).to_contain_text("question → model → tools")
    expect(page.get_by_test_id("stMermaidChart").locator("img, svg").first).to_be_visible()
    click(page, "Next: Understand")
    expect(page.get_by_test_id("stCode").first).to_contain_text("@tool")


def test_many_tools(lesson, model):
    page = lesson("many-tools?screen=tools&tool=table_query")
    own = {
        "name": "내 표.csv",
        "mimeType": "text/csv",
        "buffer": "품목;수\n배;1,200".encode("cp949"),
    }
    page.locator("input[type=file]").set_input_files(own)
    expect(page.locator(".data")).to_contain_text("내 표.csv")
    click(page, "Call it")
    expect(page.locator(".card.observation .body")).to_have_text("품목: 배, 수: 1200")

    click(page, "Ask your own question")
    model.script(calling(("table_query", {"query": "배"})), "1,200.")
    page.get_by_label("Your question").fill("How many?")
    page.get_by_role("button", name="Ask", exact=True).click()
    expect(card(page, "answer")).to_have_text("1,200.")
    assert model.requests[1]["messages"][-1]["content"] == "품목: 배, 수: 1200"


def test_check_the_answer(lesson, model):
    page = lesson("check-the-answer?screen=understand")
    expect(page.locator(".slips")).to_contain_text("Sound answers rejected")
    click(page, "Try the plain check")
    expect(page.get_by_role("dialog").locator("mark")).to_have_count(1)
    page.keyboard.press("Escape")
    screen(page, "watch")
    click(page, "Ask your own question")
    model.script(*["It is 99.", verdict(1, "No source.")] * 3)
    page.get_by_label("Your question").fill("How many?")
    page.get_by_role("button", name="Ask", exact=True).click()
    expect(page.locator(".alert.problem")).to_contain_text("passed no answer")
    expect(card(page, "critique")).to_contain_text("No source.")
