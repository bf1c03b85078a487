"""What only a browser shows: text that was not sent yet, Back, a phone, and Streamlit's words."""

import re

import pytest
from playwright.sync_api import expect

from core.base.texts import text
from tests.browser.conftest import click

TOOLS = '[{"name": "clock", "description": "Tells the time."}]'


def downloaded(page, name):
    with page.expect_download() as download:
        click(page, text(name, "en"))
    return download.value.path().read_text("utf-8")


@pytest.mark.slow
def test_code_outlives_a_reload_from_inside_its_field(lesson):
    page = lesson("write-the-agent")
    code = page.locator(".st-key-code-editor textarea")
    code.fill("mine = '수달'")
    page.reload()
    expect(code).to_have_value("mine = '수달'")
    page.wait_for_function("sessionStorage.rag_lab_unsent === '{}'")
    other = page.context.new_page()  # Only the server can give it to another tab.
    other.goto(page.url)
    expect(other.locator(".st-key-code-editor textarea")).to_have_value("mine = '수달'")


@pytest.mark.slow
def test_a_download_has_the_description_that_is_on_screen(lesson):
    page = lesson("your-tools?screen=bench_tools")
    page.get_by_label(text("your_tools.paste", "en")).fill(TOOLS)
    click(page, text("your_tools.use_pasted", "en"))
    expect(page.locator(".terms")).to_contain_text("clock")
    page.get_by_role("radio", name=text("screen.bench_questions", "en")).click()
    question = page.locator(".st-key-bench-question input")
    question.fill("What time is it?")
    question.press("Enter")
    expect(question).to_have_value("")
    page.get_by_role("radio", name=text("screen.bench_score", "en")).click()
    description = page.locator(".st-key-bench-description-clock textarea")
    for words in ("Tells the hour.", "Tells the minute."):
        description.fill(words)
        assert words in downloaded(page, "your_tools.save_tools")
    description.fill("Tells the second.")
    page.reload()
    expect(description).to_have_value("Tells the second.")
    assert "Tells the second." in downloaded(page, "your_tools.save_tools")


def test_back_returns_to_the_guess(lesson):
    page = lesson("cot")
    page.locator(".st-key-guess_first button").click()
    expect(page).to_have_url(re.compile("screen=watch"))
    expect(page.locator(".pair .side").first).to_be_visible()
    page.evaluate("window.sameLoad = true")
    page.get_by_role("link", name=text("page.temperature", "en")).click()
    expect(page.locator("h1")).to_have_text(text("temperature.title", "en"))
    page.get_by_role("link", name=text("page.cot", "en")).click()
    expect(page.locator(".pair .side").first).to_be_visible()
    page.evaluate("history.go(-3)")
    expect(page.locator(".st-key-guessing .aside")).to_contain_text(text("guess.first", "en"))
    assert page.evaluate("window.sameLoad")


def test_on_a_korean_phone_the_menu_closes_and_streamlit_speaks_korean(lesson):
    page = lesson("documents", width=390, height=800, locale="ko-KR")
    uploader = page.get_by_test_id("stFileUploaderDropzone")
    expect(uploader).to_contain_text(re.compile(r"파일 선택.*파일당 \d+MB까지"))
    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_label(text("sidebar.url", "ko"), exact=True).and_(page.locator("input")).fill("h")
    expect(page.get_by_test_id("InputInstructions")).to_have_text("Enter로 적용")
    page.keyboard.press("Backspace")
    page.get_by_role("radio", name="English").click()
    expect(uploader).to_contain_text(re.compile(r"Upload.*\d+MB per file"))
    page.get_by_role("link", name=text("page.cot", "en")).click()
    expect(page.locator("h1")).to_have_text(text("cot.title", "en"))
    expect(page.get_by_test_id("stSidebar")).not_to_be_in_viewport()
