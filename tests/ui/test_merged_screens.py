"""Links to screens that were merged away, and what their successors took over."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from core.base.paths import ROOT
from core.base.texts import text
from core.course import recordings
from core.course.curriculum import lessons
from core.course.folder import shipped
from core.experiments.claims import company
from core.experiments.recorder import recording_batch
from core.running import runner
from tests.openai_server import verdict

RELEASED = {
    "descriptions": "predict watch apart build traps own understand",
    "temperature": "predict dial watch understand",
    "plain": "predict watch kinds understand",
    "review": "quiz flashcards checklist exercises glossary today beyond",
    "tool_calling": "predict watch sent schema by_hand understand",
    "many_tools": "predict watch tools modes solve memory follow_up counts scorecard understand",
    "check_answer": "predict watch plain_check slips ask understand",
    "instructor": "before room handed_in report plan record course",
}


@pytest.fixture
def app():
    return AppTest.from_string("from ui.shell import main; main()", default_timeout=120).run()


def show(app, page, **query):
    app.switch_page(str(ROOT / "pages" / f"{page}.py"))
    app.query_params = query
    assert not app.run().exception
    return " ".join(part.proto.body for part in app.get("html") if "<style>" not in part.proto.body)


def press(app, key):
    next(each for each in app.button if each.label == text(key, "en")).click().run()
    assert not app.exception


@pytest.mark.parametrize("page", RELEASED)
def test_every_released_screen_is_still_there_or_has_a_successor(page):
    lesson = lessons()[page]
    merged = {name for names in lesson.merged.values() for name in names}
    assert set(RELEASED[page].split()) <= {*lesson.screens, *merged}
    assert set(lesson.merged) <= set(lesson.screens)


def test_a_link_and_stored_progress_lead_to_the_successor(app):
    assert "Faulty answers passed" in show(app, "check_answer", screen="slips")
    assert text("check_answer.predict", "en") in show(app, "check_answer", screen="never")
    show(app, "start")
    app.session_state["visitor"].kept("route")["last"] = ["many_tools", "follow_up"]
    assert app.run().button("go-on").label == "Continue: Many tools · Memory"


def test_cards_that_were_known_stay_known(app):
    released = ("loop", "authors", "slots", "cot", "name", "hop", "shared", "ends")
    app.session_state["visitor"].kept("review").update({f"card.{n}": "done" for n in released})
    assert "Terms: 8 of" in show(app, "review", screen="flashcards")


def test_the_plain_check_opens_on_an_answer_that_it_catches(app):
    show(app, "check_answer", screen="understand")
    press(app, "check_answer.try_plain")
    assert any("<mark>" in part.proto.body for part in app.get("html"))


def test_a_question_of_ones_own_gets_the_critic(rag_lab, server, app):
    server.script(*["It is 99.", verdict(1, "No source.")] * 3)
    show(app, "check_answer", screen="watch")
    press(app, "many_tools.own_question")
    next(each for each in app.text_input if each.label == "Your question").set_value("How many?")
    press(app, "ask.ask")
    assert runner.finish(app.session_state["visitor"].live).ending == "insufficient_evidence"


def test_another_mode_is_never_another_model(downloaded, app, server, settings, monkeypatch):
    monkeypatch.setattr(recordings, "SHIPPED", Path("nowhere"))
    server.script(otherwise=lambda request: "No idea.")
    whole = company.in_each_mode("en")
    for model, modes in (("a-part", whole.conditions[1:2]), ("whole", whole.conditions[:2])):
        chosen, part = replace(settings, model=model), replace(whole, conditions=modes)
        batch = recording_batch(part, chosen, recordings.own_recordings(shipped()))
        batch.start(chosen)
        batch.wait()
    for mode in whole.conditions[:2]:
        page = show(app, "tool_calling", screen="graph", mode=mode)
        assert re.findall(r"Measured on ([\w-]+)", page) == ["whole"]


def test_the_summary_gives_the_takeaways_before_the_score(app):
    app.session_state["visitor"].kept("guesses")["cot"] = "first"
    page = show(app, "summary")
    takeaways = [text(f"summary.{name}_is", "en")[:20] for name in ("react", "cot", "rag", "care")]
    order = [page.index(each) for each in (*takeaways, "You predicted 0 of 1")]
    assert order == sorted(order) and "Result: Example with steps" in page


def test_there_are_sixty_screens_at_most():
    assert sum(len(lesson.places) for lesson in lessons().values()) <= 60


def test_the_instructor_records_from_the_screen_before_class(app):
    show(app, "instructor", screen="record")
    (toggle,) = (each for each in app.main.toggle if each.label == text("screen.record", "en"))
    assert not toggle.set_value(True).run().exception
    assert text("instructor.record", "en") in [button.label for button in app.button]
