import re
from contextlib import contextmanager
from pathlib import Path

import httpx2
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from scripts.app_in_browser import CLASSROOM, serving
from tests.browser.conftest import app_environment, ask, card, click
from tests.conftest import KEY, clean_environment
from tests.openai_server import final

SMALLEST_TEXT = """root => Math.min(...[...root.querySelectorAll("*")]
    .filter(e => e.offsetHeight && [...e.childNodes].some(n => n.nodeType == 3 && n.data.trim()))
    .map(e => parseFloat(getComputedStyle(e).fontSize)))"""


@contextmanager
def classroom(environment, folder):
    """The app's address, and the queries of the two links that it printed."""
    with serving(environment, folder / "class.log", CLASSROOM) as app:
        printed = (folder / "class.log").read_text("utf-8")
        assert "█" in printed
        yield app.url, *re.findall(r"\?(?:code|instructor)=\w+", printed)[-2:]
    assert "Traceback" not in (folder / "class.log").read_text("utf-8")


def test_a_class_on_an_endpoint(visit, home, server, tmp_path):
    environment = app_environment(home, server) | {"RAG_LAB_VISITOR_TOKENS": "3000"}
    with classroom(environment, tmp_path) as (url, join, teach):
        assert httpx2.get(f"{url}/trace?code=WRONG", trust_env=False).status_code == 403
        with pytest.raises(InvalidStatus):
            connect(f"ws{url[4:]}/_stcore/stream", proxy=None).close()

        student = visit(f"{url}/cot{join.lower()}", ready=".lab")
        expect(student.get_by_test_id("stSidebar")).not_to_contain_text(
            re.compile("Instructor|URL")
        )
        teacher = visit(f"{url}/instructor{teach}&screen=room", ready=".join")
        assert "instructor=" not in teacher.url
        click(student, "B does better")
        expect(teacher.locator(".tally tbody")).to_have_text("B does better1")
        expect(student.get_by_text("Your guess is in")).to_be_visible()
        expect(student.locator(".side")).to_have_count(0)
        teacher.get_by_test_id("stMain").get_by_text("Chain of thought", exact=True).click()
        expect(student.locator(".side")).to_have_count(2)

        teacher.get_by_text("Pause students").click()
        student.goto(f"{url}/instructor")
        expect(student.locator("h1")).to_contain_text("half an answer")
        student.goto(f"{url}/trace")
        server.script(final("So."))
        ask(student, "Why?")
        expect(student.locator(".status")).to_contain_text("Your place in the queue: 1")
        teacher.get_by_text("Pause students").click()
        expect(card(student, "answer")).to_have_text("So.")
        expect(teacher.get_by_text("Tokens: 120 of")).to_be_visible()
        assert server.keys == [f"Bearer {KEY}"]

        ask(student, "Why? " * 300)
        expect(student.locator(".alert.problem")).to_contain_text("your cap of 3,000 tokens")
        click(student, "Watch a recording instead")
        expect(student.get_by_text("A recording of a real run")).to_be_visible()


def test_with_the_built_in_model_students_hand_in(visit, home, tmp_path):
    with classroom(clean_environment(home), tmp_path) as (url, join, teach):
        student = visit(
            f"{url}/descriptions{join}&screen=own&name-japan_ict-en=nippon", ready=".lab"
        )
        click(student, "Hand it in")
        expect(student.locator(".alert.good")).to_contain_text("Handed in")
        teacher = visit(f"{url}/instructor{teach}&screen=handed_in", ready=".lab")
        click(teacher, "Run it")
        expect(teacher.get_by_label("Japan report: tool name")).to_have_value("nippon")
    assert not (home / "models").exists()


def test_the_projector_hides_results_and_follows_the_clicker(lesson):
    page = lesson("trace?projector=1")
    main = page.get_by_test_id("stMain")
    expect(page.locator(".slide")).to_be_attached()
    for key, node in (("PageDown", "Action"), ("ArrowRight", "Observation"), ("PageUp", "Action")):
        page.keyboard.press(key)
        expect(page.locator(".loop [aria-current]")).to_have_text(node)
        assert main.evaluate(SMALLEST_TEXT) >= 22
        assert main.evaluate("main => main.scrollHeight") <= 720

    page.goto(page.url.partition("/trace")[0] + "/cot?screen=watch")
    expect(page.get_by_text("The results are hidden")).to_be_visible()
    expect(page.locator(".slide")).to_be_attached()
    expect(page.locator(".side")).to_have_count(0)
    page.keyboard.press("PageDown")
    expect(page.locator(".side")).to_have_count(2)


def test_the_projector_shows_a_tall_screen_a_part_at_a_time(lesson):
    page = lesson("temperature?screen=dial&projector=1")
    click(page, "Reveal")
    for part in (1, 2):
        expect(page.locator(".slide")).to_contain_text(f"{part} / ")
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollHeight") <= 720
        page.keyboard.press("PageDown")


def test_a_run_is_exported_as_one_file(lesson):
    page = lesson("trace")
    click(page, "Save or open")
    with page.expect_download() as saved:
        click(page, "Export as HTML")
    assert Path(saved.value.path()).read_text("utf-8").count('<div class="observation">') == 2
