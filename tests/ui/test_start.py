"""Start and the trace say what was recorded, whichever way it came out and whoever recorded it."""

import re
from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

from core.base.paths import ROOT
from core.base.pinned_models import GRANITE, GRANITE_LARGE
from core.base.texts import text
from core.course import recordings
from core.experiments.claims import plain_vs_agent
from core.experiments.recorder import recording_batch
from tests.openai_server import final

TWO = replace(plain_vs_agent.whole_set("en"), questions=("cooperation", "compare"))


@pytest.fixture
def app(downloaded, monkeypatch):
    monkeypatch.setattr(recordings, "recording_folders", lambda: (recordings.own_recordings(),))
    return AppTest.from_string("from ui.shell import main; main()", default_timeout=120)


def record(experiment, server, settings, reply):
    server.script(otherwise=lambda request: final(reply))
    batch = recording_batch(experiment, settings, recordings.own_recordings())
    batch.start(settings)
    batch.wait()


def shown(app):
    assert not app.run().exception
    return " ".join(str(node.proto) for node in app.main if not hasattr(node, "children"))


def test_start_with_no_run_one_run_and_a_set_that_the_agent_did_not_win(app, server, settings):
    assert text("picture.not_recorded", "en") in shown(app)

    record(replace(TWO, conditions=("react",)), server, settings, "Nothing.")
    page = shown(app)
    assert TWO.wording("cooperation") in page and "Plain RAG" not in page

    record(TWO, server, settings, "Nothing.")
    page = shown(app)
    assert text("start.first", "en", n=2) in page and "Agent: 0 of 2 facts" in page


def test_the_trace_switches_between_models_and_says_which_was_helped(app, server, settings):
    for name, style in (("free-model", "free"), ("helped-model", "small")):
        chosen = replace(settings, model=name, prompt=style)
        record(plain_vs_agent.traced("en"), server, chosen, f"So says {name}.")
    app.run().switch_page(str(ROOT / "pages" / "trace.py")).run()
    for name, is_helped in (("helped-model", True), ("free-model", False)):
        app.selectbox("recorded-model-trace").select(name)
        page = shown(app)
        assert re.search(rf"Real recording \S+ {name}", page)
        assert (text("picture.reminded", "en") in page) == is_helped


@pytest.mark.parametrize(("language", "model"), [("en", GRANITE), ("ko", GRANITE_LARGE)])
def test_start_and_its_set_are_those_of_the_model_that_makes_a_second_hop(language, model):
    app = AppTest.from_string("from ui.shell import main; main()", default_timeout=120)
    app.query_params = {"lang": language}
    page = shown(app)
    assert model.name in page
    for name, outcome in (("react", "right"), ("plain", "wrong")):
        label = text(f"start.{name}", language, read=text(f"outcome.{outcome}", language))
        assert label in page
    app.switch_page(str(ROOT / "pages" / "plain.py"))
    app.query_params = {"lang": language, "screen": "understand"}
    shown(app)
    measured = text(
        "batch.measured",
        language,
        model=model.name,
        language=text(f"language.{language}", language),
    )
    assert any(measured in part.proto.body for part in app.main.get("html"))
