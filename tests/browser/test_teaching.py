import re
from contextlib import contextmanager
from pathlib import Path

import httpx2
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from core.base.texts import text
from core.experiments.claims import cot
from scripts.app_in_browser import CLASSROOM, serving
from tests.browser.conftest import app_environment, ask, card, click
from tests.conftest import KEY, clean_environment
from tests.openai_server import final


@contextmanager
def classroom(environment, folder):
    """The app's address, and the queries of the two links that it printed."""
    environment = environment | {"STREAMLIT_SERVER_ADDRESS": "127.0.0.1"}
    with serving(environment, folder / "class.log", CLASSROOM) as app:
        printed = (folder / "class.log").read_text("utf-8")
        assert "█" in printed
        yield app.url, *re.findall(r"\?(?:code|instructor)=\w+", printed)[-2:]
    assert "Traceback" not in (folder / "class.log").read_text("utf-8")


@pytest.mark.slow
def test_a_class_on_an_endpoint(visit, home, server, tmp_path):
    environment = app_environment(home, server) | {"RAG_LAB_VISITOR_TOKENS": "3000"}
    with classroom(environment, tmp_path) as (url, join, teach):
        assert (
            httpx2.get(f"{url}/trace?code=WRONG", trust_env=False, timeout=120).status_code == 403
        )
        with pytest.raises(InvalidStatus):
            connect(f"ws{url[4:]}/_stcore/stream", proxy=None).close()

        student = visit(f"{url}/cot{join.lower()}", ready=".lab")
        expect(student.get_by_test_id("stSidebar")).not_to_contain_text(
            re.compile("Instructor|URL")
        )
        teacher = visit(f"{url}/instructor{teach}&screen=room", ready=".join")
        assert "instructor=" not in teacher.url
        guessed = cot.CONDITIONS["few_shot_cot"].label("en")
        click(student, "B does better")
        expect(teacher.locator(".tally tbody")).to_have_text(f"{guessed}1")
        expect(student.get_by_text("Your guess is in")).to_be_visible()
        expect(student.locator(".side")).to_have_count(0)
        teacher.get_by_test_id("stMain").get_by_text("Chain of thought", exact=True).click()
        expect(student.locator(".side")).to_have_count(2)

        teacher.get_by_text("Pause students").click()
        student.goto(f"{url}/instructor")
        expect(student.locator("h1")).to_have_text(text("start.title", "en"))
        student.goto(f"{url}/trace")
        server.script(final("So."))
        ask(student, "Why?")
        expect(student.locator(".status")).to_contain_text("Your place in the queue: 1")
        click(student, "Ask your own")  # The dialog acts at once, though a run is waiting.
        student.get_by_label("Your question").fill("How?")
        click(student, "Hand it in")
        expect(student.locator(".alert.good")).to_contain_text("Handed in")
        student.get_by_role("button", name="Ask", exact=True).click()
        expect(student.get_by_role("dialog")).to_have_count(0)
        expect(student.locator(".question").first).to_contain_text("How?")
        teacher.get_by_text("Pause students").click()
        expect(card(student, "answer")).to_have_text("So.")
        expect(teacher.get_by_text("Tokens: 120 of")).to_be_visible()
        assert server.keys == [f"Bearer {KEY}"] and "How?" in str(server.requests)

        ask(student, "Why? " * 300)
        expect(student.locator(".alert.problem")).to_contain_text("your cap of 3,000 tokens")
        click(student, "Watch a recording instead")
        recorded = text("picture.recording", "en", model="|", date="").partition("|")[0]
        expect(student.get_by_test_id("stMain")).to_contain_text(recorded)
        expect(student.locator(".alert.problem")).to_have_count(0)

        teacher.get_by_text("What they learnt").click()
        with teacher.expect_download() as saved:
            click(teacher, "Download CSV")
        assert f"{guessed},1,1," in Path(saved.value.path()).read_text("utf-8-sig")


@pytest.mark.slow
def test_with_the_built_in_model_students_hand_in(visit, home, tmp_path):
    with classroom(clean_environment(home), tmp_path) as (url, join, teach):
        student = visit(
            f"{url}/descriptions{join}&screen=exercise&exercise-way=own&description-library-en=Books",
            ready=".lab",
        )
        click(student, "Hand it in")
        expect(student.locator(".alert.good")).to_contain_text("Handed in")
        teacher = visit(f"{url}/instructor{teach}&screen=report&projector=1", ready=".where")
        teacher.get_by_text("Handed in", exact=True).click()
        click(teacher, "Run it")
        expect(teacher.get_by_label("Library guide")).to_have_value("Books")
    assert not (home / "models").exists()


def test_a_run_is_exported_as_one_file(lesson):
    page = lesson("trace")
    click(page, "Save or open")
    with page.expect_download() as saved:
        click(page, "Export as HTML")
    assert Path(saved.value.path()).read_text("utf-8").count('<div class="observation">') == 2
