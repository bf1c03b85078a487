"""The lessons on an instructor's course: they draw, and show nothing of our own material."""

import gzip

import pytest
from streamlit.testing.v1 import AppTest

from core.base.paths import ROOT
from core.base.texts import LANGUAGES, catalogue
from core.course import current
from core.course.curriculum import Place, lessons, route
from core.course.recordings import own_recordings, place_of
from core.course.wordings import CLAUSES
from core.experiments.batch import Batch
from core.experiments.claims import exercise
from tests.course import example
from tests.openai_server import picking_the_first_tool

PAGES = ("start", "trace", "descriptions", "temperature", "plain", "be_the_agent")


def drawn(places, language):
    """Each place with all that it shows. None may fail, or show a problem."""
    app = AppTest.from_string("from ui.shell import main; main()", default_timeout=120)
    app.query_params["lang"] = language
    app.run()
    for place in places:
        app.switch_page(str(ROOT / "pages" / f"{place.page}.py"))
        app.query_params = {"screen": place.screen} if place.screen else {}
        app.run()
        assert not app.exception, place
        shown = "\n".join(str(node.proto) for node in app.main if not hasattr(node, "children"))
        assert "alert problem" not in shown, place
        yield place, shown


@pytest.mark.parametrize(("language", "is_recorded"), [("en", False), ("ko", True)])
def test_the_lessons_use_only_the_course(language, is_recorded, tmp_path, request, monkeypatch):
    folder = example.copy_to(tmp_path / "course")
    if is_recorded:
        request.getfixturevalue("downloaded")
        request.getfixturevalue("server").script(otherwise=example.reply)
        monkeypatch.setenv("RAG_LAB_EMBEDDINGS", "test-embedder")
        assert request.getfixturevalue("rag_lab")("record", "--course", str(folder))[0] == 0
    monkeypatch.setenv(current.VARIABLE, str(folder))
    places = [place for page in PAGES for place in lessons()[page].places]
    for place, shown in drawn(places, language):
        assert example.OURS.findall(shown) == [], place
        assert (
            place.screen not in ("", "loop") or ("Sundays" if is_recorded else "library") in shown
        )


def test_a_course_of_one_document_has_a_whole_route(tmp_path, monkeypatch):
    folder = example.copy_to(tmp_path / "course")
    (folder / "course.toml").write_text(example.SMALLEST)
    monkeypatch.setenv(current.VARIABLE, str(folder))
    pages = {place.page for place, _ in drawn(route(), "en")}
    assert {"temperature", "summary"} <= pages and "descriptions" not in pages


def test_each_stand_in_has_a_sentence_to_stand_in_for():
    for language in LANGUAGES:
        keys = catalogue(language)
        stand_ins = {
            key.removeprefix("any_course.") for key in keys if key.startswith("any_course.")
        }
        assert stand_ins and stand_ins <= set(keys)


def test_a_course_with_clauses_gets_the_exercise_and_keeps_its_earlier_runs(
    tmp_path, monkeypatch, server, settings
):
    file = example.copy_to(tmp_path / "course") / "course.toml"
    clauses = "".join(f'wordings.{clause} = "It {clause}."\n' for clause in CLAUSES)
    file.write_text(file.read_text("utf-8").replace("[[source]]\n", f"[[source]]\n{clauses}"))
    monkeypatch.setenv(current.VARIABLE, str(file.parent))
    server.script(otherwise=picking_the_first_tool)
    batch = Batch(exercise.builder("en", current.course()))
    batch.start(settings)
    batch.wait()
    for key, run in batch.results().runs.items():  # As a release with another request left them.
        path = place_of(key, run, own_recordings(current.course()))
        path.parent.mkdir(parents=True, exist_ok=True)
        earlier = run.changed(spec=run.spec.changed(max_tokens=7), release=None)
        path.write_bytes(gzip.compress(earlier.model_dump_json().encode()))
    ((_, shown),) = drawn([Place("descriptions", "exercise")], "en")
    assert "What it does" in shown and "75.0%" in shown
    assert "Made by an earlier version." in shown
