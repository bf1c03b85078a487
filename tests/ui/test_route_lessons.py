"""What the route's screens compute from recordings, and what they keep from earlier releases."""

import re

import pytest
from streamlit.testing.v1 import AppTest

from core.base.texts import text
from core.classroom.report import questions_asked
from core.classroom.student_work import ClassQuestion, StudentWork
from core.course.folder import shipped
from core.experiments.claims import exercise, temperature
from core.experiments.matching import recorded
from core.runs.probabilities import chance_of_tool
from tests.ui.test_merged_screens import show


@pytest.fixture
def app():
    app = AppTest.from_string("from ui.shell import main; main()", default_timeout=120)
    app.query_params["lang"] = "ko"
    return app.run()


def test_a_recorded_pick_is_the_tool_with_the_longest_bar():
    runs = recorded(exercise.builder("ko", shipped())).runs.values()
    assert len(runs) == 16 * 12
    for run in runs:
        chances = {tool.name: chance_of_tool(run, tool.name) for tool in run.spec.tools}
        assert max(chances, key=chances.get) == run.events[0].tool
        assert 0.9 < sum(chances.values()) < 1.001


def test_a_clause_changes_the_descriptions_and_the_score(app):
    for query, condition in (({}, "builder_blank"), ({"clause-not": "1"}, "builder_not")):
        shown, whole = (
            show(app, "descriptions", screen="exercise", **query),
            exercise.builder("ko", shipped()),
        )
        assert text("exercise.score", "ko", **recorded(whole).score(condition)._asdict()) in shown
        assert all(tool.description in shown for tool in whole.tools(condition))


def test_descriptions_that_were_typed_for_the_reports_still_open(app):
    typed = {"description-japan_ict-ko": "일본 반도체", "name-japan_ict-ko": "nippon"}
    app.session_state["visitor"].fields.update(typed)
    show(app, "descriptions", screen="own", **{"exercise-way": "own"})
    app.toggle("exercise-earlier-ko").set_value(True)
    assert "nippon" in show(app, "descriptions", screen="own")
    assert app.text_input("description-japan_ict-ko").value == "일본 반도체"


def test_a_guess_at_0_against_2_is_not_judged_as_a_breaking_point(app):
    app.session_state["visitor"].kept("guesses")["temperature"] = "first"
    assert show(app, "summary").count(text("summary.skipped", "ko")) == 3
    point = temperature.breaking_point(recorded(temperature.whole_set("ko", shipped())))
    show(app, "temperature")
    app.button(f"guess_{point}").click().run()
    assert text("guess.right", "ko") in show(app, "temperature", screen="dial")
    assert text("summary.right", "ko") in show(app, "summary")


def test_a_class_counts_the_two_questions_on_temperature_apart():
    work = StudentWork()
    work.answer("a", ClassQuestion("predict", "temperature"), "first")
    work.answer("a", ClassQuestion("predict", "temperature-breaks"), "t1.5")
    asked = questions_asked(work, "en", lambda name, choice: choice)
    assert [(each.wording, each.place.page, each.choices[0].wording) for each in asked] == [
        (text("temperature.predict", "en"), "temperature", "first"),
        (text("temperature-breaks.predict", "en"), "temperature", "t1.5"),
    ]


def test_after_the_first_step_only_the_scratchpad_grows(app):
    def new_slots(step):
        shown = show(app, "trace", screen="slots", **{"slots-step": step})
        return set(re.findall(r'<ins class="clipped slot (\w+)-slot', shown))

    assert new_slots("1") == {"tools", "tool_names", "input"}
    assert new_slots("2") == {"agent_scratchpad"}
