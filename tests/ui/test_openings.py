"""A lesson reports its set truly, whichever way it came out. A scripted server makes the sets."""

from dataclasses import replace
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from core.base.paths import ROOT
from core.base.texts import text
from core.course import recordings
from core.course.folder import shipped
from core.experiments.batch import Batch
from core.experiments.claims import break_it, cot, plain_vs_agent, what_if
from core.experiments.recorder import recording_batch
from core.runs.events import Event
from tests.openai_server import action, final
from ui.lesson.question_set import OPEN_SET

SUMS = replace(cot.every_opening("en"), questions=cot.every_opening("en").questions[:3])
SCORE = "Of {}, “Example without steps” got {} right and “Example with steps” got {}."


@pytest.fixture(scope="module")
def app():
    return AppTest.from_string("from ui.shell import main; main()", default_timeout=120)


@pytest.fixture
def show(app, monkeypatch):
    """Draws a screen for a new visitor, with no shipped recordings, and returns its markup."""
    monkeypatch.setattr(recordings, "SHIPPED", Path("nowhere"))
    for name in ("every_opening", "whole_set"):
        monkeypatch.setattr(cot, name, lambda language: replace(SUMS, language=language))
    app.run().switch_page(str(ROOT / "pages" / "cot.py"))
    del app.session_state["visitor"]
    app.session_state[OPEN_SET.name] = None

    def draw(screen=None, language="en"):
        if screen:
            app.query_params = {"screen": screen, "lang": language}
        assert not app.run().exception
        parts = (part.proto.body for part in app.main.get("html"))
        return " ".join(part for part in parts if part.startswith("<div"))

    return draw


def replying(experiment, server, *marks):
    """A mark for each question in each condition: "+" is answered rightly, "-" is not."""

    def reply(request):
        has_steps = any("=" in turn["content"] for turn in request["messages"][:-1])
        asked = request["messages"][-1]["content"]
        number, name = next(
            pair for pair in enumerate(experiment.questions) if experiment.wording(pair[1]) in asked
        )
        is_right = marks[has_steps][number] == "+"
        return f"The answer is {experiment.wanted(name) if is_right else 9999}."

    server.script(otherwise=reply)


def record(server, settings, without_steps, with_steps):
    done = replace(SUMS, questions=SUMS.questions[: len(with_steps)])
    replying(done, server, without_steps, with_steps)
    batch = recording_batch(done, settings, recordings.own_recordings(shipped()))
    batch.start(settings)
    batch.wait()


@pytest.mark.parametrize(
    ("without_steps", "with_steps", "opens_on", "warning", "guess_was_right"),
    [
        ("+--", "+++", 1, "", True),
        ("++-", "--+", 2, "", False),
        ("+++", "+++", 0, "The model got every question right even with “Example without", False),
        ("+++", "+-+", 0, "and did worse with “Example with steps", False),
        ("---", "---", 0, "The model got no question right even with “Example with steps", False),
        (
            "++-",
            "+--",
            0,
            "steps” fixed none of the questions that the model missed with “Ex",
            False,
        ),
        ("+-", "++", 1, "Only 2 of the 3 questions", True),
    ],
)
def test_the_opening_and_its_line(
    app, show, server, settings, without_steps, with_steps, opens_on, warning, guess_was_right
):
    record(server, settings, without_steps, with_steps)
    first, second, n = without_steps.count("+"), with_steps.count("+"), len(with_steps)
    shows_idea = ("-", "+") in zip(without_steps, with_steps, strict=True)
    show("predict")
    app.button("guess_second").click()
    page = show()
    line = page.partition('role="status">')[2].partition("</div>")[0]
    assert line.index(warning) < line.index(SCORE.format(n, first, second))
    assert line.startswith("<b>This did not go") != shows_idea
    assert (f"An example picked from {n}" in page) == shows_idea and "test-model" not in line
    assert ("You guessed right" in line) == guess_was_right
    assert SUMS.wording(SUMS.questions[opens_on])[:30] in page
    recap = show("understand")
    assert f"{second} / {n}" in recap and warning in recap
    assert ("<b>This did not go" in recap) != shows_idea
    assert ("did not come out ahead" in recap) == (shows_idea and second < first)


def test_only_a_right_answer_is_green_and_the_set_is_one_click_away(app, show, server, settings):
    record(server, settings, "-++", "+++")
    assert "graded-right" not in show("watch")
    app.button("pair-skip").click()
    page = show()
    assert page.index("side graded-wrong") < page.index("side graded-right")
    app.button("open-cot").click()
    assert "95% interval" in show()


def test_the_model_the_date_and_p_are_in_the_popover_alone(app, show, server, settings):
    record(server, settings, "+--", "+++")
    for screen in ("watch", "understand"):
        page = show(screen)
        popover = app.main.get("popover")[-1]
        folded = " ".join(part.proto.body for part in popover.get("html"))
        for detail in ("test-model", "Run on 20", "(p = 0.5)"):
            assert page.count(detail) == folded.count(detail) == 1
        assert popover.button[0].label == "All questions (3)"


def test_two_models_have_a_switch_and_are_never_mixed(app, show, server, settings):
    record(server, replace(settings, model="clever"), "+++", "+++")
    record(server, replace(settings, model="small"), "+--", "++-")
    page = show("watch")
    assert SCORE.format(3, 1, 2) in page and "small," in page and "clever" not in page
    app.selectbox("recorded-model-lesson").select("clever")
    page = show()
    assert "The model got every" in page and "clever," in page and "small," not in page
    assert "Measured on clever," in show("understand")


def test_a_korean_page_shows_no_english_figures(show, server, settings):
    record(server, settings, "+--", "+++")
    for screen in ("watch", "understand"):
        page = show(screen, "ko")
        assert "한국어 실행 기록이 없습니다" in page and "test-model" not in page


def test_a_partly_done_live_set_is_no_summary(app, show, server, settings):
    record(server, settings, "+--", "+++")
    show("understand")
    replying(SUMS, server, "+++", "---")
    batches, batch = app.session_state["visitor"].batches, Batch(SUMS)
    batches.start(batch, replace(settings, model="mine"), SUMS.questions[:1])
    batch.wait()
    assert "Measured on test-model," in show() and "3 / 3" in show()
    app.button("open-cot-recap").click()
    assert "not finished: 2 of 6 runs" in show()
    batches.start(batch, replace(settings, model="mine"))
    batch.wait()
    app.button("close-set").click()
    assert "Measured on mine," in show() and "0 / 3" in show()


def test_recorded_forks_open_with_no_model_and_have_a_switch(
    downloaded, app, show, server, settings
):
    again = action("usa_ict", "Korea")
    for model, fork in (("a", again), ("b", final("I cannot tell."))):
        server.script(action("usa_ict", "cooperation with Korea"), final("Two."), fork)
        pair, chosen = what_if.forks("en", ["found_nothing"]), replace(settings, model=model)
        batch = recording_batch(pair, chosen, recordings.own_recordings(shipped()))
        batch.start(chosen)
        batch.wait()
    app.switch_page(str(ROOT / "pages" / "break_it.py"))
    show("what_if")
    app.button("pair-skip").click()
    assert text("pair.out_of_steps", "en") in show()
    app.selectbox("recorded-model-pair").select("b")
    show()
    app.button("pair-skip").click()
    assert "I cannot tell." in (page := show()) and "graded-right" not in page


def test_plain_rag_shows_the_idea_only_where_its_search_fell_short():
    agent = recordings.find_recording(recordings.agent_key("cooperation", "en"))
    found_all = agent.changed(answer="Both want growth.")
    found_none = found_all.changed(events=())
    shows_idea = plain_vs_agent.whole_set("en", shipped()).shows_idea
    assert shows_idea("cooperation", [found_none], [agent])
    assert not shows_idea("cooperation", [found_all], [agent])
    assert not shows_idea("cooperation", [found_none], [agent.changed(events=agent.events[-1:])])


def test_a_switch_shows_its_own_harm_even_if_the_answer_survives():
    healthy = recordings.find_recording(recordings.agent_key("cooperation", "en"))
    made_up = Event(kind="invented", author="model", step=1, text="Observation: Both like cheese.")
    broken = healthy.changed(events=(*healthy.events[:2], made_up, *healthy.events[2:]))
    no_stop, no_rules = (break_it.pair("en", name).shows_idea for name in ("no_stop", "no_rules"))
    assert no_stop("cooperation", [healthy], [broken])
    assert not no_stop("cooperation", [healthy], [healthy])
    assert not no_rules("cooperation", [healthy], [broken])
