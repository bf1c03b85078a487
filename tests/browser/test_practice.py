import pytest
from playwright.sync_api import expect

from core.base.texts import text
from tests.browser.conftest import card, click
from tests.openai_server import action, final


def test_be_the_agent(lesson):
    page = lesson("be-the-agent?screen=cooperation")
    for step, (choice, typed) in enumerate(
        [("usa_ict", "Korea cooperation"), ("Give the", "The Policy Forum and the Frontier Lab.")]
    ):
        expect(page.get_by_text(f"Your step {step + 1}")).to_be_visible()
        page.get_by_label("Thought", exact=True).fill("I need {facts}.")
        page.get_by_test_id("stRadio").get_by_text(choice).click()
        page.get_by_label("What to search for").fill(typed)
        click(page, "Run this step")
    yours, models = page.locator(".side").first, page.locator(".side").last
    expect(yours.locator(".answer .by")).to_have_text("written by you")
    expect(models.locator(".answer .by")).to_have_text("model output")
    expect(page.locator(".facts").first.locator(".found")).to_have_count(2)
    expect(page.locator("section.side").last).to_contain_text("Reference answer")
    click(page, "How this was measured")
    expect(page.get_by_test_id("stPopoverBody")).to_contain_text("granite")


def test_a_fork_stands_beside_its_original(visit, app, model):
    model.script(final("Otters."))
    page = visit(f"{app.url}/trace?card=3")
    click(page, "Edit and rerun")
    page.get_by_role("dialog").get_by_role("textbox").fill("Japan is run by otters.")
    click(page, "Run from here")
    expect(card(page, "answer")).to_have_text("Otters.")
    expect(page.locator(".original").first).to_contain_text("The original run")
    page.goto(f"{page.url}&card=4")  # The notice that it searches by words comes first.
    expect(page.locator(".by-learner-card .body")).to_have_text("Japan is run by otters.")


def test_break_it(lesson):
    page = lesson("break-it")
    click(page, "No answer at all")
    expect(page.locator(".alert").first).to_contain_text(text("guess.right", "en"))
    page.get_by_role("radio", name="Audit a log").click()
    page.locator("textarea").fill("Action: a\nAction Input: b\nObservation: c\nFinal Answer: d")
    click(page, "Audit it")
    expect(page.locator(".alert.problem")).to_contain_text("skipped_thought")
    page.get_by_role("radio", name="Mystery").click()
    page.get_by_text("One collection for both").click()
    expect(page.get_by_text("The same question, repaired")).to_be_visible()


@pytest.mark.slow
def test_an_upload_is_searched_asked_and_deleted_by_its_visitor_alone(lesson, model):
    page, note = lesson("documents"), "수달은 손을 잡고 잠을 잔다."
    file = {"name": "내 노트.TXT", "mimeType": "text/plain", "buffer": note.encode("utf-16")}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".alert.good")).to_contain_text("내 노트.TXT was added")
    expect(lesson("documents?screen=chunks").locator(".alert")).to_contain_text("no files yet")

    click(page, "Next: Chunks")
    page.get_by_text("Search by meaning too").click()
    expect(page.locator(".chunks")).to_contain_text(note)
    page.get_by_label("Call the search directly").fill("volcano")
    page.keyboard.press("Enter")
    expect(page.locator(".alert")).to_contain_text("No passage shares a word")
    click(page, "Next: Run the agent")
    model.script(action("source", "수달"), final("손을 잡고."))
    page.get_by_label("Your question").fill("수달은 어떻게 자?")
    page.get_by_role("button", name="Ask", exact=True).click()
    expect(card(page, "answer")).to_have_text("손을 잡고.")
    assert note in model.requests[1]["messages"][-1]["content"]

    page.locator(".menu summary").click()
    page.get_by_role("link", name="Your documents").click()
    page.get_by_role("radio", name="Add files").click()
    click(page, "Delete")
    expect(page.get_by_label("Tool name")).to_have_count(0)


def test_the_quiz_explains_and_progress_outlives_a_reload(lesson):
    page = lesson("review")
    options = page.get_by_test_id("stMain").get_by_test_id("stRadio").locator("label:has(input)")
    options.nth(0).click()
    expect(page.locator(".alert")).to_contain_text("Not quite")
    expect(page.get_by_test_id("stMain").get_by_test_id("stPageLink")).to_contain_text(
        "ReAct trace"
    )
    options.nth(1).click()
    expect(page.locator(".alert")).to_contain_text("Right.")
    page.reload()
    expect(page.get_by_text("2/8.")).to_be_visible()
