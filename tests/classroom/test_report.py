import csv
import io
import socket
from dataclasses import replace

import pytest

from core.base.messages import BadInputError
from core.base.pinned_models import downloads
from core.base.texts import LANGUAGES, catalogue, text
from core.classroom import ledger, port_lock
from core.classroom import room as rooms
from core.classroom.report import class_report
from core.classroom.room import StudentSeat, open_room
from core.classroom.student_work import ClassQuestion, HandedIn, ToolScore
from core.course.curriculum import Place, lessons
from core.course.samples import sample_tools
from core.running import runner
from core.running.specs import new_spec
from scripts.app_in_browser import free_port
from tests.openai_server import Failure, final

STOP, HEAT = ClassQuestion("quiz", "stop"), ClassQuestion("quiz", "heat")
GUESS, CHECK = ClassQuestion("predict", "cot"), ClassQuestion("check", "cot")


@pytest.fixture
def room(monkeypatch):
    monkeypatch.setattr(rooms, "_open", [])
    monkeypatch.setattr(downloads, "locked", False)
    return open_room(0)


@pytest.fixture
def tools():
    japan, usa = list(sample_tools("ko").values())[:2]
    return (japan.changed(description="일본 보고서"), usa)


def hold_a_class(room, tools):
    for student, choices in {"s-ann": "aca", "s-ben": "aab", "s-cho": "bca"}.items():
        for question, choice, right in zip((STOP, HEAT, CHECK), choices, "bca", strict=True):
            room.work.answer(student, question, choice)
            room.work.answer(student, question, right)  # They try again once they know.
            room.work.mark(student, question, right)
        room.work.answer(student, GUESS, "second")
        room.work.reach(student, Place("cot", "predict"))
    for place in lessons()["cot"].places:
        room.work.reach("s-ann", place)
    room.work.hand_in("s-ann", HandedIn(tools=tools))
    room.work.hand_in("s-ben", HandedIn(question="왜요?"))
    room.work.note_score(tools, ToolScore(17, 20, "=model"))


def test_the_report_counts_first_answers_and_outlives_a_restart(room, tools):
    hold_a_class(room, tools)
    room.switch("paused", True)
    room.reveal("cot")
    room = open_room(0)
    assert (room.queue.paused, room.hides("cot"), room.hides("plain")) == (True, False, True)
    guesses = room.work.answers()[ClassQuestion("predict", "cot")]
    assert [guess.choice for guess in guesses.values()] == ["second"] * 3
    assert list(room.work.handed_in().values()) == [HandedIn(tools=tools), HandedIn("왜요?")]

    report = class_report(room.work, "en")
    assert [(each.question, each.missed, each.place) for each in report.most_missed] == [
        (STOP, 2, ("review", "quiz")),
        (CHECK, 1, ("cot", "understand")),
        (HEAT, 1, ("review", "quiz")),
    ]
    assert (report.students, ("cot", 3, 1) in report.reach) == (3, True)
    assert report.descriptions == [(tools, (17, 20, "=model"))]

    room = open_room(0, new=True)
    report = class_report(room.work, "en")
    assert (report.students, report.asked, room.work.handed_in()) == (0, [], {})
    assert (room.queue.paused, room.hides("cot")) == (False, True)


def test_what_one_process_changes_the_other_has_at_once(room, monkeypatch):
    monkeypatch.setenv("RAG_LAB_CLASS_TOKENS", "999999999")
    other = open_room(1, joins=True)
    room.switch("paused", True)
    room.reveal("cot")
    room.work.answer("moves", GUESS, "first")
    other.work.answer("moves", GUESS, "second")
    other.work.answer("stays", GUESS, "same")
    assert (other.queue.paused, other.hides("cot"), other.caps[0]) == (True, False, 3_000_000)
    assert [each.choice for each in room.work.answers()[GUESS].values()] == ["first", "same"]


def test_the_csv_opens_in_a_spreadsheet_and_names_nobody(room, tools):
    hold_a_class(room, tools)
    data = class_report(room.work, "ko").to_csv()
    assert data.startswith(b"\xef\xbb\xbf") and b"s-ann" not in data
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    stop = [row for row in rows if row["item"] == text("review_quiz.stop", "ko")]
    assert [(row["count"], row["out_of"], row["right"]) for row in stop] == [
        ("2", "3", "0"),
        ("1", "3", "1"),
    ]
    assert "일본 보고서" in rows[-1]["item"] and rows[-1]["model"] == "'=model"


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_lessons_questions_have_words_and_a_screen(room, language):
    for lesson in lessons().values():
        if "predict" in lesson.screens:
            room.work.answer("s", ClassQuestion("predict", lesson.page), "same")
        if f"{lesson.page}.check_a" in catalogue(language):
            room.work.answer("s", ClassQuestion("check", lesson.page), "a")
    for asked in class_report(room.work, language).asked:
        assert asked.place.page == asked.question.name
        assert not asked.wording.startswith(f"{asked.question.name}.")
        assert not asked.choices[0].wording.startswith(("guess.", f"{asked.question.name}."))


def test_a_student_gets_words_for_a_student_and_the_instructor_the_cause(room, server, settings):
    seated = replace(settings, seat=StudentSeat(room, "s"))
    spec = new_spec("Why?", seated, embeddings=False)
    server.script(Failure(401, "Incorrect API key"), final("So."))
    run = runner.finish(runner.start(spec, seated))
    assert (run.ending, run.problem.key) == ("provider_error", "problem.class_model_failed")
    assert room.last_fault.key == "problem.wrong_key"
    assert runner.finish(runner.start(spec, seated)).answer == "So." and not room.last_fault


def test_a_new_class_is_refused_while_one_runs(room, monkeypatch, capsys):
    from core.cli import terminal
    from launch import serve

    def start_new_class(port):
        return terminal.run(serve, ["--classroom", "--new-class", "--port", str(port)])

    ledger.settle("s", 500)
    with socket.create_server(("127.0.0.1", 0)) as running:
        assert start_new_class(running.getsockname()[1]) == 2
    monkeypatch.setattr(port_lock, "_held", [])
    port_lock.take_port(port := free_port(), new_class=False)
    with pytest.raises(BadInputError, match=f"still running on port {port}"):
        port_lock.take_port(free_port(), new_class=True)
    assert "Nothing was changed" in capsys.readouterr().err
    assert (ledger.codes(), ledger.spent().whole_class) == (room.codes, 500)
