"""The class's predictions: counted for the instructor, and waited on by the students."""

import streamlit as st

from core.classroom.report import Asked, questions_asked
from core.classroom.room import Room, current_room
from ui.lesson.predictions import guess_label, guesses
from ui.session.role import may
from ui.session.transient import Transient
from ui.session.visitor import student_room, t, visitor
from ui.shell.projector import CurtainError
from ui.widgets.charts import bar, table
from ui.widgets.html import Html, alert, draw, tag
from ui.widgets.polling import keep_drawing

POLL_SECONDS = 1
REVEALED = Transient("revealed", set[tuple[str, str]], "rehearsal")  # lessons, with a screen


def follow_tally(room: Room, lesson: str | None = None) -> None:
    """Of one lesson, or of all that have a guess. Who guessed what is never shown."""

    def look() -> Html:
        tallies = [
            tally_table(asked)
            for asked in questions_asked(room.work, visitor().language, guess_label)
            if asked.question.kind == "predict" and lesson in (None, asked.question.name)
        ]
        return tag("div", "tally", *tallies or [tag("p", "", t("instructor.no_guesses"))])

    keep_drawing(look(), look, draw, moving=True, poll_seconds=POLL_SECONDS)


def tally_table(asked: Asked, *, marks_right: bool = False) -> Html:
    rows = [
        (
            t("report.right_choice", choice=wording) if right and marks_right else wording,
            bar(students / asked.students),
            str(students),
        )
        for wording, students, right in asked.choices
    ]
    return table("bars", (asked.wording, "", t("instructor.guesses")), rows)


def offer_reveal(lesson: str, result: str, prediction: str) -> None:
    """On the projector, a result waits behind the class's guesses at that `prediction`, if any."""
    room = current_room() if may("teach") else None
    if room and prediction:
        follow_tally(room, prediction)

    def reveal() -> None:
        REVEALED.get().add((lesson, result))
        if room:
            room.reveal(prediction if lesson == "break_it" else lesson)

    st.button(t("screen.reveal"), "reveal", on_click=reveal, type="primary")


def wait_for_the_reveal(result: str, prediction: str) -> None:
    """A student's page ends here, and goes on by itself when the instructor reveals the result."""
    room = student_room()
    if not (room and room.hides(result)):
        return
    sentence = t("room.guessed" if prediction in guesses(prediction) else "room.guess_first")
    keep_drawing(
        sentence,
        lambda: sentence if room.hides(result) else None,
        lambda shown: alert("note", shown),
        moving=True,
        poll_seconds=POLL_SECONDS,
    )
    raise CurtainError
