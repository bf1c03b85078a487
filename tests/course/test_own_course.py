"""An instructor's course through the commands, as docs/courses.md gives them."""

import json
import os
import re
import shlex
import shutil

import pytest

from core.base.messages import BadInputError
from core.classroom import own_course
from core.classroom.own_course import Draft
from core.course import current
from core.course.folder import shipped
from core.course.questions import questions
from core.experiments import recorder
from core.experiments.claims import break_it
from core.experiments.matching import recorded
from core.visitors import store, uploads
from tests.course import example


@pytest.fixture
def folder(tmp_path, downloaded, server, monkeypatch):
    monkeypatch.setenv("RAG_LAB_EMBEDDINGS", "test-embedder")
    server.script(otherwise=example.reply)
    return example.copy_to(tmp_path / "assets" / "courses" / "example")


def test_the_guides_commands(folder, rag_lab, server):
    commands = re.findall(r"^python run.py (?!serve)(.*)", example.GUIDE, re.MULTILINE)
    (_, asked, _), _, (_, scores, _) = done = [rag_lab(*shlex.split(line)) for line in commands]
    assert [status for status, _, _ in done] == [0, 0, 0], done
    assert "[library.md p.1]" in asked and "9 p.m." in asked
    assert re.search(r"react +4 / 4", scores)
    assert not example.OURS.search(json.dumps(server.requests, ensure_ascii=False))

    server.script()  # From here on, everything comes from the course's folder.
    assert rag_lab("record", "--course", str(folder))[0] == 0
    arguments = ("--course", str(folder), "--language", "ko", "--json")
    result = json.loads(rag_lab("experiment", "descriptions", *arguments)[1])
    assert (result["model"], result["language"], server.requests) == ("test-model", "en", [])
    assert [(each["name"], each["correct"], each["n"]) for each in result["conditions"][:2]] == [
        ("neutral_vague_library_first", 1, 2),
        ("neutral_vague_gym_first", 1, 2),
    ]
    assert recorded(break_it.pair("en", "low_limit")).is_whole  # It keeps our material.

    (folder / "gym.md").write_text("The gym has closed.")
    assert rag_lab("experiment", "descriptions", *arguments)[0] == 1


def test_the_guides_smallest_course(folder, rag_lab):
    (folder / "course.toml").write_text(example.SMALLEST)
    run = json.loads(rag_lab("ask", "--course", str(folder), "--json", "Open on Fridays?")[1])
    assert [tool["name"] for tool in run["spec"]["tools"]] == ["library"]
    assert "descriptions" not in recorder.scenes(current.load(folder))
    for name in ("descriptions", "builder", "cot"):
        assert rag_lab("experiment", name, "--course", str(folder))[0] == 2
    assert rag_lab("experiment", "temperature", "--course", str(folder))[0] == 1  # not recorded


def test_a_course_is_an_argument_and_ours_is_one_too(folder, rag_lab, monkeypatch):
    def tools(*arguments):
        run = json.loads(rag_lab("ask", *arguments, "--json", "Open on Fridays?")[1])
        return tuple(tool["name"] for tool in run["spec"]["tools"])

    assert tools("--course", str(folder)) == ("library", "gym")
    assert current.VARIABLE not in os.environ
    monkeypatch.setenv(current.VARIABLE, str(folder))
    assert tools("--course", str(shipped().folder)) == shipped().names
    assert current.course() is shipped()
    assert tools() == ("library", "gym")


def test_a_made_course_is_checked_fact_by_fact(folder):
    own_course.teach(current.load(folder))
    assert [finding.good for finding in own_course.check_facts(current.course())] == [True]
    drafts = [
        Draft('When does "it" close on Fridays?', ["library", "gym"], [["9 pm"], ["noon"]]),
        Draft("Is entry free?", ["gym"], [["free"]]),
        Draft("Zzz?", ["gym"], [["towel"]]),
    ]
    made = own_course.make("Mine", current.course().tools("en"), drafts)
    shutil.rmtree(folder)
    own_course.teach(made)
    assert [fact.tool for fact in questions(made)[next(iter(made.questions))].fact] == [
        "library",
        "",
    ]
    keys = [finding.message.key for finding in own_course.check_facts(made)]
    assert keys == [f"course.fact_{name}" for name in ("absent", "in_question", "hard")]


@pytest.fixture
def notes():
    uploads.add("teacher", "Otter notes.txt", b"Otters hold hands while they sleep.")
    return store.list_sources("teacher")[0].tool


@pytest.mark.parametrize("blank", ["", "  ", "\n"])
def test_a_blank_description_becomes_the_documents_name(notes, blank):
    asked = [Draft("How do otters sleep?", [notes.name], [["hands"]])]
    made = own_course.make("Animals", [notes.changed(description=blank)], asked)
    assert [tool.description for tool in made.tools("en")] == ["Otter notes"]


@pytest.mark.parametrize(
    ("description", "source", "facts", "where"),
    [
        ("x" * 2001, "otter_notes", [["hands"]], "Otter notes.txt"),
        ("Otters.", "deleted.pdf", [], "How?"),
        ("Otters.", "otter_notes", [["x" * 201]], "How?"),
        ("Otters.", "otter_notes", [["hands"]] * 21, "How?"),
    ],
    ids=["long description", "deleted document", "long fact", "many facts"],
)
def test_a_mistake_is_placed_by_what_the_instructor_typed(notes, description, source, facts, where):
    with pytest.raises(BadInputError, match=re.escape(f"Animals, {where}: ")):
        tools = [notes.changed(description=description)]
        own_course.make("Animals", tools, [Draft("How?", [source], facts)])
