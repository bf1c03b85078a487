"""What a class's report and its held results must get right, on the real pages."""

import re
from html import escape

import pytest

from core.base.texts import text
from core.classroom import own_course
from core.classroom import room as rooms
from core.classroom.database import CLASS
from core.classroom.own_course import Draft
from core.classroom.report import class_report
from core.classroom.student_work import ClassQuestion, HandedIn
from core.course import current
from core.course.curriculum import lessons
from core.course.folder import shipped
from core.experiments.catalogue import compared_in
from core.experiments.matching import recorded
from core.visitors import store, uploads
from tests.ui.test_roles import Tab, room  # noqa: F401 (a fixture)

pytestmark = pytest.mark.usefixtures("room")


@pytest.fixture
def student(monkeypatch):
    return Tab(monkeypatch, "student")


def report():
    return class_report(rooms.current_room().work, "en")


def guess(tab):
    next(each for each in tab.app.button if str(each.key).startswith("guess_")).click()
    return tab.run()


def is_held(tab):
    return "instructor reveals it" in tab.words or "has not revealed" in tab.words


@pytest.mark.parametrize("lesson", ["cot", "descriptions", "temperature", "plain", "break_it"])
def test_a_prediction_is_marked_though_its_student_never_sees_the_result(student, lesson):
    assert is_held(guess(student.open(lesson, lessons()[lesson].screens[0])))
    (asked,) = report().asked
    assert (asked.place.page, asked.students, asked.marked) == (lesson, 1, 1)


def test_the_report_marks_what_an_earlier_release_left_unmarked(monkeypatch):
    for name in ("cot", "break_it-no_stop"):
        rooms.current_room().work.answer("ann", ClassQuestion("predict", name), "same")
    Tab(monkeypatch, "instructor").open("instructor", "report")
    assert [each.missed for each in report().asked] == [1, 1]


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_notes_follow_the_projector_which_shows_none(monkeypatch, language):
    projector, phone = (Tab(monkeypatch, "instructor", language) for _ in range(2))
    projector.open("instructor", "before").app.button("plan-90").click()
    projector.run().open("cot", "predict")
    said = escape(text("note.cot.predict.say", language))
    assert said in phone.open("instructor", "notes").words and said not in projector.words
    assert text("notes.planned", language, start=12, end=19) in phone.words
    pair = recorded(compared_in("cot", language, shipped()), "granite-3.3-2b-instruct")
    counts = [text("notes.score", language, **s._asdict() | {"name": ""}) for s in pair.scores()]
    assert all(count in phone.words for count in counts)
    phone.visitor.fields["notes-view"] = "print"
    assert len(phone.run().app.get("download_button")) == 4


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_notes_expect_the_runs_that_start_and_the_trace_open_on(monkeypatch, language):
    projector, phone = (Tab(monkeypatch, "instructor", language) for _ in range(2))
    projector.visitor.projector = True
    results = projector.open("start").find("button_group", "start.choose").options
    notes = phone.open("instructor", "notes").words
    assert len(results) == 2 and all(escape(each.strip()) in notes for each in results)

    shown = projector.open("trace").words
    while not (onward := projector.app.button("control-next")).disabled:
        onward.click()
        shown += projector.run().words
    queries = re.findall(r"_ict \((.*?)\)(?: →|<)", phone.run().words)
    assert queries and all(query in shown for query in queries)


def test_one_switch_is_revealed_and_the_others_stay_hidden(monkeypatch, student):
    teacher = Tab(monkeypatch, "instructor")
    teacher.visitor.projector = True
    teacher.open("break_it", "switches").press("screen.reveal")
    assert not is_held(guess(student.open("break_it", "switches")))
    student.visitor.fields["switch"] = "no_stop"
    assert is_held(guess(student.run()))


def test_a_new_class_has_none_of_a_returning_students_answers(student):
    def answer():
        guess(student.open("cot", "predict"))
        rooms.current_room().reveal("cot")
        for place in (("cot", "understand"), ("review", "quiz")):
            student.open(*place).app.radio[0].set_value("a")
            student.run()
        return [each.question.kind for each in report().asked]

    assert answer() == ["predict", "check", "quiz"]
    rooms.open_room(0, new=True).reveal("cot")
    for place in (("cot", "watch"), ("cot", "understand"), ("review", "quiz")):
        student.open(*place)
    assert report().asked == []
    assert answer() == ["predict", "check", "quiz"]


def test_a_student_cannot_turn_on_the_projector(student):
    student.open("review", "quiz").app.query_params["projector"] = "1"
    assert "reveal" not in [button.key for button in student.run().app.button]
    assert not student.visitor.projector


def test_the_exercise_shows_a_student_nothing_of_the_held_comparison(student):
    student.open("descriptions", "exercise")
    assert text("exercise.no_score", "en") in student.words
    ways = student.find("button_group", "exercise.way")
    assert ways.options == [text("exercise.own", "en")]
    rooms.current_room().reveal("descriptions")
    assert len(student.run().find("button_group", "exercise.way").options) == 3


def test_work_that_the_disk_refuses_is_not_called_handed_in(student):
    student.open("trace")
    ((pages,),) = CLASS.execute("PRAGMA page_count")
    CLASS.execute(f"PRAGMA max_page_count = {pages}")
    student.ask("왜요? " * 400, "hand_in.button")
    assert "was not handed in" in student.words and "Handed in." not in student.words
    CLASS.execute("PRAGMA max_page_count = 100000")
    assert "Handed in." in student.press("hand_in.button").words
    assert len(rooms.current_room().work.handed_in()) == 1


def test_another_course_has_its_own_guesses_and_refuses_the_last_ones_tools(monkeypatch, student):
    class_, ours = rooms.current_room(), current.course()
    for lesson in ("cot", "descriptions"):
        guess(student.open(lesson, "predict"))
        class_.reveal(lesson)
    class_.work.hand_in("ann", HandedIn(tools=tuple(ours.tools("en"))))
    uploads.add("teacher", "otters.txt", b"Otters hold hands.")
    tools = [source.tool for source in store.list_sources("teacher")]
    own_course.teach(own_course.make("Mine", tools, [Draft("How?", ["otters"], [["hands"]])]))
    class_.share_course()
    current.teach(ours)  # as in a process that has not heard of it

    student.open("summary")
    assert current.course().title("en") == "Mine"
    assert student.words.count(text("summary.yours", "en", guess="").strip()) == 1
    assert [each.place.page for each in report().asked] == ["cot"]
    assert (class_.hides("cot"), class_.hides("descriptions")) == (False, True)
    teacher = Tab(monkeypatch, "instructor")
    teacher.visitor.fields["report-part"] = "handed_in"
    assert "another course" in teacher.open("instructor", "report").press("instructor.run").words
