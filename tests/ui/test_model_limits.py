"""What a live set says of a model that cannot do what the lesson needs."""

from dataclasses import replace

import pytest

from core.base.texts import text
from core.course.folder import shipped
from core.experiments.claims import cot, temperature
from core.running import runner
from tests.openai_server import Stream, action
from ui.widgets import model_limits


@pytest.fixture
def told(monkeypatch):
    sentences = []
    monkeypatch.setattr(model_limits, "alert", lambda level, *said: sentences.extend(said))
    monkeypatch.setattr(model_limits, "t", lambda key, **values: text(key, "en", **values))
    monkeypatch.setattr(model_limits, "say", lambda message: message.text)
    return sentences


def first_question(lesson, settings):
    keys = [lesson.cell(name, lesson.questions[0])[0] for name in lesson.conditions[:2]]
    return [runner.finish(runner.start(lesson.spec(t, settings, {}), settings)) for t in keys]


def test_chance_is_not_shown_as_the_effect_of_an_ignored_temperature(server, settings, told):
    settings, lesson = (
        replace(settings, model="gemini-3.8-flash"),
        temperature.whole_set("en", shipped()),
    )
    server.script(otherwise=lambda request: action("usa_ict", "laws"))
    model_limits.warn_before_set(lesson, settings, 10)
    model_limits.warn_after_set(first_question(lesson, settings))
    assert told == [
        text("notice.refused_temperature", "en"),
        text("limits.set_temperature", "en", runs=2),
    ]


def test_reasoning_that_the_server_does_not_count_is_told_too(server, settings, told):
    server.script(otherwise=lambda request: Stream("The answer is 9.", reasoning="Hm."))
    model_limits.warn_after_set(first_question(cot.whole_set("en"), settings))
    assert told == [text("notice.reasons_anyway", "en")]
