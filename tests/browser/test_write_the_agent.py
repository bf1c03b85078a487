import shutil
from pathlib import Path

import psutil
from playwright.sync_api import expect

from tests.browser.conftest import click


def test_the_editor_indents_and_a_mistake_shows_its_line(lesson, app, cached_python):
    home = Path(psutil.Process(app.process.pid).environ()["RAG_LAB_HOME"])
    shutil.copytree(cached_python.parent, home / "sandbox")
    page = lesson("write-the-agent")
    editor = page.get_by_label("Your code")
    editor.fill("def search_usa(query):")
    editor.press("Enter")
    editor.press_sequentially("if query")
    editor.press("Enter")
    editor.press("Tab")
    editor.press_sequentially("pass")
    typed = "def search_usa(query):\n    if query\n        pass"
    expect(editor).to_have_value(typed)
    editor.press("Escape")
    editor.press("Tab")
    expect(editor).not_to_be_focused()

    click(page, "Check")
    expect(page.locator(".alert.problem")).to_contain_text("cannot read line 2 of step 1")
    page.reload()
    expect(editor).to_have_value(typed)
