"""Tells the class's report what a student did. Outside a class, all of it does nothing."""

from core.classroom.room import current_room
from core.classroom.student_work import ClassQuestion, ToolScore
from core.course.curriculum import Place
from core.runs.spec import ToolSpec
from ui.session.visitor import student_room, visitor


def of_this_class(topic: str) -> str:
    """Where the visitor's answers are kept. In each new class, a student begins with none."""
    room = student_room()
    return f"{topic}@{room.id}" if room and room.id else topic


def note_answer(question: ClassQuestion, choice: str, right_choice: str | None = None) -> None:
    """A prediction that no recording can judge yet is marked when its result is shown."""
    if room := student_room():
        room.work.answer(visitor().id, question, choice)
        if right_choice:
            room.work.mark(visitor().id, question, right_choice)


def note_visit(place: Place) -> None:
    if room := student_room():
        room.work.reach(visitor().id, place)


def note_score(tools: tuple[ToolSpec, ...], score: ToolScore) -> None:
    if room := current_room():
        room.work.note_score(tools, score)
