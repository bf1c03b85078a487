"""Start and the trace say what was recorded, whichever way it came out and whoever recorded it."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from core.base.paths import ROOT
from core.base.texts import LANGUAGES, text
from core.course import recordings
from core.course.folder import shipped
from core.experiments.claims import plain_vs_agent
from core.experiments.recorder import recording_batch
from tests.openai_server import final

TWO = replace(
    plain_vs_agent.for_start("en", shipped()), questions=("both_places", "both_populations")
)


@pytest.fixture
def app(downloaded, monkeypatch):
    monkeypatch.setattr(recordings, "SHIPPED", Path("nowhere"))
    return AppTest.from_string("from ui.shell import main; main()", default_timeout=120)


def record(experiment, server, settings, reply):
    server.script(otherwise=lambda request: final(reply))
    batch = recording_batch(experiment, settings, recordings.own_recordings(shipped()))
    batch.start(settings)
    batch.wait()


def shown(app):
    assert not app.run().exception
    return " ".join(str(node.proto) for node in app.main if not hasattr(node, "children"))


def test_start_with_no_run_one_run_and_a_set_that_the_agent_did_not_win(app, server, settings):
    assert text("picture.not_recorded", "en") in shown(app)

    record(replace(TWO, conditions=("react",)), server, settings, "Nothing.")
    page = shown(app)
    assert "the most data centres" in page and "Plain RAG" not in page

    record(TWO, server, settings, "Nothing.")
    page = shown(app)
    assert text("start.first", "en", n=2) in page and "Agent: 0 of 2 facts" in page


def test_the_trace_switches_between_models_and_says_which_was_helped(app, server, settings):
    for name, style in (("free-model", "free"), ("helped-model", "small")):
        chosen = replace(settings, model=name, prompt=style)
        record(plain_vs_agent.traced("en", shipped()), server, chosen, f"So says {name}.")
    app.run().switch_page(str(ROOT / "pages" / "trace.py")).run()
    for name, is_helped in (("helped-model", True), ("free-model", False)):
        app.session_state["about-trace"] = True
        app.run().selectbox("recorded-model-trace").select(name)
        page = shown(app)
        assert re.search(rf"Real recording \S+ {name}", page)
        assert (text("picture.reminded", "en") in page) == is_helped


@pytest.mark.parametrize("language", LANGUAGES)
def test_start_opens_on_a_picked_run_in_which_only_the_agent_has_both_facts(language):
    app = AppTest.from_string("from ui.shell import main; main()", default_timeout=120)
    app.query_params = {"lang": language}
    shown(app)
    agent, plain = app.main.get("button_group")[0].proto.options
    for option, name, read in ((agent, "react", "2 of 2"), (plain, "plain", "1 of 2")):
        label = {"en": f"{read} facts", "ko": f"2개 중 {read[0]}개"}[language]
        assert option.content.endswith(label), name
    assert app.button("open-start").label == text("start.picked", language, n=8)
