"""From an instructor's files to a student's browser, with the model server switched off."""

import shutil

import pytest
from playwright.sync_api import expect

from core.base.paths import ASSETS
from scripts.app_in_browser import serving, settle
from tests.browser.conftest import app_environment, click
from tests.conftest import clean_environment
from tests.course import example
from tests.openai_server import OpenAIServer

FILES = [ASSETS / "courses" / "example" / name for name in ("library.md", "gym.md")]
QUESTIONS = {
    "How late is the library open on Fridays?": (["library"], "9 pm"),
    "When do the library and the gym open on Sundays?": (["library", "gym"], "11 am\n8 am"),
}


def make_and_record(page, saved):
    page.locator("input[type=file]").set_input_files(FILES)
    for number, file in enumerate(FILES):
        field = page.get_by_label("Description").nth(number)
        field.fill(f"The {file.stem}'s rules.")
        field.press("Enter")
        expect(page.locator("[data-test-script-state=notRunning]")).to_be_visible()
    click(page, "Next: 2. Questions")
    for number, (question, (sources, facts)) in enumerate(QUESTIONS.items(), start=1):
        page.get_by_label("Question", exact=True).fill(question)
        for source in sources:
            page.locator(".st-key-form-course-question").get_by_text(source, exact=True).click()
        page.get_by_label("Words that a right answer has").fill(facts)
        click(page, "Add the question")
        expect(page.get_by_text(f"{number}. {question}")).to_be_visible()
        expect(page.get_by_label("Question", exact=True)).to_have_value("")
    click(page, "Next: 3. Check")
    settle(page)  # The button moves while the field beside it loads.
    click(page, "Make the course")
    click(page, "Check that the facts")
    expect(page.get_by_text("Facts checked: 3.")).to_be_visible()
    page.get_by_role("button", name="Record", exact=True).click()
    done = page.get_by_text("The whole course is recorded.")
    expect(done).to_be_visible(timeout=300_000)  # It indexes two documents and makes 30 runs.
    with page.expect_download() as download:
        click(page, "Save as one file")
    download.value.save_as(saved)


@pytest.mark.slow
def test_a_course_goes_from_files_to_a_student_with_no_model(visit, tmp_path, cached_models):
    teacher, student, saved = tmp_path / "teacher", tmp_path / "student", tmp_path / "course.zip"
    shutil.copytree(cached_models[0], teacher / "models" / cached_models[0].name)
    with OpenAIServer() as model:
        model.script(otherwise=example.reply)
        environment = app_environment(teacher, model) | {"RAG_LAB_EMBEDDINGS": "test-embedder"}
        with serving(environment, tmp_path / "teacher.log") as app:
            make_and_record(visit(f"{app.url}/instructor?screen=course", ready=".lab"), saved)
        model.shutdown()
    shutil.rmtree(teacher)

    offline = {"RAG_LAB_COURSE": str(saved), "HF_HUB_OFFLINE": "1"}
    with serving(clean_environment(student) | offline, tmp_path / "student.log") as app:
        page = visit(app.url, ready=".lab")
        expect(page.get_by_text("open on Sundays?").first).to_be_visible()
        expect(page.get_by_text("test-model").first).to_be_visible()
        assert not example.OURS.search(page.locator("body").inner_text())

        page.goto(f"{app.url}/be-the-agent")
        page.get_by_label("Thought").fill("I need the hours.")
        page.get_by_test_id("stRadio").get_by_text("library").click()
        page.get_by_label("What to search for").fill("Fridays")
        click(page, "Run this step")
        expect(page.locator(".own-prompt")).to_contain_text("On Fridays it closes at 9 pm.")
    assert "Traceback" not in (tmp_path / "student.log").read_text("utf-8")
    assert not (student / "models").exists() or not list((student / "models").rglob("*.json"))
