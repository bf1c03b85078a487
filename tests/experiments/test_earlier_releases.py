"""What users recorded stays. Release 0.1 wrote each sample.

The recordings-*.tar.xz are two questions of each set that the built-in model recorded at that
commit. The other samples were made against the scripted server.
"""

import json
import shutil
import tarfile
import zlib
from dataclasses import replace
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from core.base.paths import ROOT
from core.course import current
from core.course.curriculum import Place
from core.course.folder import shipped
from core.course.recordings import RELEASE, own_recordings
from core.experiments import matching, recorder
from core.experiments.bench.design import example
from core.experiments.claims import (
    company,
    cot,
    descriptions,
    exercise,
    plain_vs_agent,
    temperature,
)
from core.experiments.matching import recorded, recorded_models
from core.visitors import store
from core.visitors.live_sets import Batches, SetId
from core.visitors.saver import Saver
from tests.course.example import reply
from tests.course.test_pages import drawn

DATA = Path(__file__).parents[1] / "data"
EARLIER = "test-model (RAG Lab 0.1)"
GRANITE = "granite-3.3-2b-instruct (RAG Lab 0.1)"
OLD_QUESTIONS = {"rapidus_city", "jp_wafers"}
SUMS = cot.every_opening("en")


@pytest.fixture
def change_requests(monkeypatch):
    """As a release does that rewrites a prompt: for the given conditions, or for all."""

    def change(kind, *conditions):
        before = kind.spec

        def spec(self, key, settings, earlier):
            made = before(self, key, settings, earlier)
            is_changed = made and key.condition in (conditions or [key.condition])
            return made.changed(max_tokens=777) if is_changed else made

        monkeypatch.setattr(kind, "spec", spec)
        monkeypatch.setattr(matching, "_remembered", {})

    return change


@pytest.fixture
def live_sets(home):
    """The sums' set, a pair with an edited example, own descriptions, and two crossed checks."""
    shutil.copy(DATA / "store-live-sets-0.1.sqlite", home / "runs.sqlite")
    return lambda visitor="visitor": Batches(visitor, Saver())


@pytest.fixture
def recorded_at(home):
    def unpack(commit):
        with tarfile.open(DATA / f"recordings-{commit}.tar.xz") as sample:
            sample.extractall(home, filter="data")

    return unpack


def ids(results):
    return {run.id for run in results.runs.values()}


def test_the_release_is_the_packages():
    assert f'\nversion = "{RELEASE}.' in (ROOT / "pyproject.toml").read_text("utf-8")


@pytest.mark.parametrize("language", ["en", "ko"])
def test_own_trace_recordings_outlive_a_change_of_the_reports(home, language):
    shutil.unpack_archive(DATA / "recordings-flat.zip", home)
    results = recorded(plain_vs_agent.traced(language, shipped()))
    assert (results.models, results.is_earlier, results.is_whole) == (EARLIER, True, True)


def test_a_saved_course_teaches_under_new_requests_and_is_never_mixed(
    change_requests, rag_lab, server, settings, downloaded
):
    saved = str(DATA / "course-0.1.zip")
    current.teach(current.load(Path(saved)))
    whole = plain_vs_agent.whole_set("en", current.course())
    change_requests(plain_vs_agent.PlainOrAgent)
    before = recorded(whole)
    assert (before.models, before.is_whole, before.score("react").correct) == (EARLIER, True, 4)
    command = ("experiment", "plain-vs-agent", "--course", saved, "--recorded", "test-model")
    result = json.loads(rag_lab(*command, "--json")[1])
    assert (result["model"], result["earlier_version"]) == ("test-model", True)
    assert "earlier version" in rag_lab(*command)[1]

    server.script(otherwise=reply)
    job = replace(settings, embeddings=""), own_recordings(whole.course), lambda *_: None
    list(recorder.record([replace(whole, questions=whole.questions[:1])], *job))
    assert ids(recorded(whole)) == ids(before)
    list(recorder.record([whole], *job))
    assert recorded_models(whole) == ["test-model", EARLIER]
    assert ids(recorded(whole, EARLIER)) == ids(before)
    assert not ids(recorded(whole)) & ids(before)


def test_a_lesson_says_that_its_set_is_an_earlier_one(change_requests):
    current.teach(current.load(DATA / "course-0.1.zip"))
    change_requests(plain_vs_agent.PlainOrAgent)
    for place, shown in drawn([Place("trace"), Place("plain", "watch")], "en"):
        assert "Made by an earlier version." in shown, place


def test_an_earlier_set_keeps_its_unchanged_half_and_only_questions_worded_as_then(
    change_requests, monkeypatch
):
    own = current.load(DATA / "course-0.1.zip")
    whole, kind = plain_vs_agent.whole_set("en", own), plain_vs_agent.PlainOrAgent
    first, wording = whole.questions[0], kind.wording
    change_requests(kind, "plain")
    monkeypatch.setattr(kind, "wording", lambda self, q: wording(self, q) + "?" * (q == first))
    results = recorded(whole, EARLIER)
    assert [list(results.column(name)) for name in whole.conditions] == [[*whole.questions[1:]]] * 2
    assert EARLIER in recorded_models(whole)


@pytest.mark.parametrize(
    ("commit", "today", "questions"),
    [
        ("149c88b", temperature.whole_set("en", shipped()), OLD_QUESTIONS),
        ("149c88b", plain_vs_agent.whole_set("en", shipped()), {"compare", "us_fcc_chair"}),
        ("409f59a", plain_vs_agent.whole_set("en", shipped()), {"compare", "us_fcc_chair"}),
        ("409f59a", temperature.whole_set("en", shipped()), OLD_QUESTIONS),
        ("409f59a", descriptions.whole_set("en", shipped()), OLD_QUESTIONS),
        ("409f59a", descriptions.vague_and_precise("en", shipped()), OLD_QUESTIONS),
        ("409f59a", exercise.builder("en", shipped()), OLD_QUESTIONS),
        ("409f59a", company.chatbot_or_agent("en"), {"leave", "headcount"}),
        ("409f59a", company.memory("en"), {"its_id", "its_name"}),
    ],
)
def test_an_earlier_set_keeps_its_own_questions(recorded_at, commit, today, questions):
    recorded_at(commit)
    results = recorded(today, GRANITE)
    assert results.is_earlier and results.todays == today
    assert all(set(results.column(name)) == questions for name in today.conditions)
    assert questions <= set(today.questions) or results.is_whole


def test_a_set_whose_requests_are_unchanged_is_offered_for_its_questions(recorded_at, monkeypatch):
    recorded_at("409f59a")
    monkeypatch.setattr(company, "FOLLOW_UPS", ("its_price", "its_stock"))
    assert GRANITE in recorded_models(today := company.memory("en"))
    assert recorded(today, GRANITE).experiment.questions == ("its_id", "its_name")
    assert not recorded(replace(today, questions=("its_price",)), GRANITE).runs


def test_another_course_never_shows_an_earlier_set_of_ours(recorded_at):
    recorded_at("409f59a")
    own = current.load(DATA / "course-0.1.zip")
    assert not [
        model for model in recorded_models(temperature.whole_set("en", own)) if GRANITE in model
    ]


def test_the_lessons_show_an_earlier_set_on_its_own_questions(recorded_at, monkeypatch):
    recorded_at("409f59a")
    monkeypatch.setattr("ui.lesson.recorded_sets.recorded_models", lambda whole: [GRANITE])
    monkeypatch.setattr("ui.lesson.recorded_sets.chosen_model", lambda whole: GRANITE)
    screens = {"descriptions": ("watch", "exercise"), "temperature": ("dial",)}
    places = [Place(page, each) for page in screens for each in (*screens[page], "understand")]
    for place, shown in drawn(places, "en"):
        assert "Made by an earlier version." in shown, place
        assert place.screen == "understand" or "Rapidus" in shown or "wafers" in shown, place
        assert place.screen != "dial" or "reply is-" in shown


@pytest.mark.parametrize("conditions", [slice(None), slice(None, None, 6)], ids=["whole", "pair"])
def test_a_live_set_keeps_its_own_questions(recorded_at, settings, conditions):
    recorded_at("409f59a")
    today = descriptions.whole_set("en", shipped())
    then = recorded(replace(today, conditions=today.conditions[conditions]), GRANITE)
    for key, run in then.runs.items():
        names = str(SetId("design", "0.1", "maker")), "/".join(map(str, key)), run.id
        store.save_set_run("visitor", *names, zlib.compress(run.model_dump_json().encode()))
    batches = Batches("visitor", Saver())
    batch = batches.get(today)
    assert batch.results().is_whole and batch.results().models == GRANITE
    assert batch.experiment == then.experiment and not batch.can_resume_on(settings)
    assert batches.get(exercise.builder("en", shipped())) is None


def test_an_earlier_recording_never_stands_in_for_a_learners_own_prompt(live_sets, home):
    batches, folder = live_sets(), own_recordings(shipped()) / "test-model" / "standard"
    for key, run in batches.get(SUMS).results().runs.items():
        key.path(folder).parent.mkdir(parents=True, exist_ok=True)
        key.path(folder).write_text(run.model_dump_json(), "utf-8")
    edited = replace(cot.opening("en"), example=cot.Example("2+2?", "4", "2 + 2 = 4."))
    assert recorded(SUMS).models == "test-model" and not recorded(edited).cells


def test_a_live_set_that_is_still_current_opens_and_its_runs_are_reused(live_sets, settings):
    for _ in range(2):
        batch = live_sets().get(SUMS)
        assert batch.results().is_whole and not batch.results().is_earlier
        assert batch.can_resume_on(settings)
    assert not live_sets().new(cot.opening("en"), settings, reuse=True).missing()


def test_a_live_set_under_earlier_requests_is_marked_and_outlives_a_new_one(
    live_sets, change_requests, settings, server
):
    change_requests(cot.ChainOfThought, "few_shot")
    batches = live_sets()
    old = batches.get(SUMS)
    assert (old.results().models, old.results().is_whole) == (EARLIER, True)
    assert not old.can_resume_on(settings)
    server.script(otherwise=lambda request: "1")
    batches.start(new := batches.new(SUMS, settings), settings, SUMS.questions[:1])
    new.wait()
    assert {run.answer for run in live_sets().get(SUMS).results().runs.values()} == {"1"}
    batches.drop(SUMS)
    assert ids(live_sets().get(SUMS).results()) == ids(old.results())


def test_a_live_set_opens_when_questions_were_dropped_but_not_for_other_conditions(live_sets):
    fewer = replace(SUMS, questions=SUMS.questions[2:5])
    assert live_sets().get(fewer).results().is_whole
    assert live_sets().get(replace(fewer, conditions=("direct", "few_shot"))) is None
    assert live_sets().get(cot.opening("en")) is None  # The stored pair had an edited example.


def test_two_models_runs_in_one_stored_check_are_parted(live_sets):
    batches = live_sets("commands")
    runs = [[batches.stored_run(id_, key) for key in batches.keys_of(id_)] for id_ in batches.ids]
    assert [[run.spec.model.name for run in each] for each in runs] == [
        ["model-a"] * 4,
        ["model-b"] * 4,
    ]
    assert batches.get(example("en")).results().models.startswith("model-b")


def test_the_trace_page_opens_a_run_of_any_set(live_sets, home):
    shutil.unpack_archive(DATA / "recordings-flat.zip", home)
    app = AppTest.from_string("from ui.shell import main; main()", default_timeout=120)
    app.session_state["from-a-set"] = True
    visitor = app.run().session_state["visitor"]
    store.STORE.execute("UPDATE live_sets SET visitor = ? WHERE visitor = 'visitor'", visitor.id)
    vars(visitor).pop("batches", None)
    app.switch_page(str(ROOT / "pages" / "trace.py"))
    for index, strategy in ((0, "first_step"), (1, "solve"), (3, "react")):
        app.session_state["from-a-set"] = True
        (sets,) = (box for box in app.run().selectbox if box.label == "Set")
        assert len(sets.options) == 4
        app.session_state["from-a-set"] = True
        sets.select_index(index).run()
        app.session_state["from-a-set"] = True
        assert not app.button("open-from-a-set").click().run().exception
        newest = store.list_runs(visitor.id)[0].id
        assert store.load_run(visitor.id, newest).spec.strategy == strategy
