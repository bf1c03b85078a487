"""What the pages offer a guest, a student and an instructor, and what the host is told."""

import asyncio
import os
import shutil
from dataclasses import replace

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from core.base.paths import ROOT
from core.base.pinned_models import downloads
from core.base.texts import text
from core.classroom import ledger
from core.classroom import room as rooms
from core.classroom.report import class_report
from core.course.curriculum import lessons
from core.course.folder import shipped
from core.experiments.claims import exercise
from core.models.providers import HOSTED, PROVIDERS
from core.models.settings import Settings
from core.running import runner
from tests.conftest import KEY
from tests.openai_server import Failure, final
from ui.session import server as starting


class Tab:
    """One visitor's page. In a class, the role stands in for the cookie that the door gives."""

    def __init__(self, monkeypatch, role=None, language="en"):
        self.monkeypatch, self.role = monkeypatch, role
        self.app = AppTest.from_string("from ui.shell import main; main()", default_timeout=120)
        self.app.query_params["lang"] = language
        self.run()

    @property
    def visitor(self):
        return self.app.session_state.visitor

    @property
    def words(self):
        return " ".join(each.proto.body for each in self.app.get("html"))

    def run(self):
        self.monkeypatch.setattr("ui.session.role.role_of", lambda room, code: self.role)
        assert not self.app.run().exception
        return self

    def open(self, page, screen=None):
        self.app.switch_page(str(ROOT / "pages" / f"{page}.py"))
        self.app.query_params = {"screen": screen} if screen else {}
        return self.run()

    def find(self, kind, key):
        label = text(key, self.visitor.language)
        return next(each for each in self.app.get(kind) if each.label == label)

    def press(self, key):
        self.find("button", key).click()
        return self.run()

    def ask(self, question, button="ask.ask"):
        self.open("trace").press("ask.open")
        self.app.text_input(key="question").set_value(question)
        self.press(button)


@pytest.fixture
def room(monkeypatch, rag_lab):
    monkeypatch.setattr(rooms, "_open", [])
    monkeypatch.setattr(downloads, "locked", False)
    return rooms.open_room(0)


def test_no_screen_offers_a_guest_the_hosts_model_a_url_or_a_download(monkeypatch, rag_lab, server):
    monkeypatch.setenv("RAG_LAB_PUBLIC", "1")
    monkeypatch.setattr(downloads, "locked", True)
    guest = Tab(monkeypatch)
    for lesson in lessons().values():
        for screen in (lesson.screens or [None]) if lesson.section != "teach" else []:
            buttons = [button.label for button in guest.open(lesson.page, screen).app.button]
            assert not [label for label in buttons if "GB" in label or " MB" in label], screen
            assert text("documents.fetch", "en") not in buttons
            assert "test-model" not in guest.words

    guest.app.session_state["model-fold"] = True
    provider = guest.run().find("selectbox", "sidebar.provider")
    assert len(provider.options) == len(HOSTED)
    provider.set_value("openai")
    guest.app.session_state["model-fold"] = True
    fields = {field.label for field in guest.run().app.sidebar.text_input}
    assert fields == {text("sidebar.key", "en"), text("sidebar.model_name", "en")}
    assert (server.requests, server.keys) == ([], [])


@pytest.mark.parametrize("over_tls", [False, True])
def test_a_students_own_key_counts_over_tls_only(monkeypatch, room, server, over_tls):
    address = "https://class.example" if over_tls else "http://class.example"
    monkeypatch.setattr(type(st.context), "url", address)
    monkeypatch.setitem(PROVIDERS, "openai", replace(PROVIDERS["openai"], url=server.url))
    student = Tab(monkeypatch, "student")
    folds = [fold.label for fold in student.app.sidebar.expander]
    assert (text("sidebar.model", "en") in folds) == over_tls
    student.visitor.choice.choose("openai")
    student.visitor.choice.type_key("openai", "own-key", Settings())
    server.script(final("So."))
    student.ask("Why?")
    assert runner.finish(student.visitor.live).answer == "So."
    assert server.keys == ["Bearer own-key" if over_tls else f"Bearer {KEY}"]
    assert bool(ledger.spent().whole_class) != over_tls


def test_a_fault_is_worded_for_the_student_and_explained_to_the_instructor(
    monkeypatch, room, server
):
    server.script(Failure(401, "Incorrect API key"))
    student = Tab(monkeypatch, "student")
    student.ask("Why?")
    runner.finish(student.visitor.live)
    assert "Tell your instructor" in student.run().words and "API key" not in student.words
    assert student.find("button", "pick.instead")
    assert "Incorrect API key" in Tab(monkeypatch, "instructor").open("instructor", "room").words


def test_work_is_handed_in_beside_an_endpoint_and_its_score_is_reported(monkeypatch, room, server):
    student = Tab(monkeypatch, "student", "ko")
    student.ask("왜요?", "hand_in.button")
    student.open("descriptions", "exercise").app.query_params["exercise-way"] = "own"
    student.run().app.text_input(key="description-library-ko").set_value("책")
    student.press("hand_in.button")
    assert [work.question for work in room.work.handed_in().values()] == ["왜요?", ""]
    assert server.requests == []

    teacher = Tab(monkeypatch, "instructor")
    teacher.visitor.fields["report-part"] = "handed_in"
    teacher.open("instructor", "report")
    next(each for each in teacher.app.button if str(each.key).startswith("handed-1")).click()
    teacher.run()
    server.script(otherwise=lambda request: "tool1")
    teacher.open("descriptions", "exercise").press("exercise.run")
    _, work = room.work.handed_in().values()
    teacher.visitor.batches.get(exercise.own("ko", shipped(), work.tools)).wait()
    teacher.run()
    ((tools, score),) = class_report(room.work, "ko").descriptions
    assert (tools[0].description, score) == ("책", (3, 12, "test-model"))
    assert (
        text("report.score", "ko", **score._asdict()) in teacher.open("instructor", "report").words
    )


@pytest.mark.skipif(os.name == "nt", reason="Windows will not delete an open file.")
def test_the_lessons_open_on_a_damaged_or_deleted_store_and_say_so(monkeypatch, home):
    (home / "runs.sqlite").write_bytes(b"This is no database. " * 500)
    learner = Tab(monkeypatch)
    assert next(home.glob("runs.damaged-*.sqlite")).name in learner.words
    learner.press("host.dismiss").open("cot", "predict")
    assert "runs.sqlite" not in learner.words
    shutil.rmtree(home)
    assert "was deleted while" in learner.press("guess.first").words
    learner.press("host.dismiss")


@pytest.mark.parametrize("public", ["", "1"])
def test_a_plain_server_prints_the_owners_link_and_a_public_one_drops_the_key(
    monkeypatch, capsys, public
):
    async def start():
        async with starting.lifespan(None):
            return capsys.readouterr().err

    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("RAG_LAB_PUBLIC", public)
    monkeypatch.setenv("RAG_LAB_PUBLIC_URL", "https://lab.example/")
    monkeypatch.setattr(downloads, "locked", False)
    monkeypatch.setattr(starting, "_keep_tidy", lambda: None)
    monkeypatch.setattr(starting.config, "set_option", lambda name, value: None)
    told = asyncio.run(start())
    assert ("https://lab.example/?owner=" in told, KEY in told) == (not public, False)
    assert ("OPENAI_API_KEY" in os.environ, downloads.locked) == (not public, bool(public))
