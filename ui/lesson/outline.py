"""The questions on a lesson's screens: the one that a model got, and the one for the learner."""

import streamlit as st

from core.classroom.student_work import Question
from ui.session.classwork import note_answer
from ui.session.visitor import t, visitor
from ui.widgets.html import Html, alert, tag

CHECK_OPTIONS = ("a", "b", "c")
RIGHT_OPTION = {
    "cot": "b",
    "descriptions": "c",
    "temperature": "a",
    "plain": "b",
    "calls": "c",
    "critic": "b",
}


def question_line(question: str) -> Html:
    return tag("p", "question", tag("b", "", t("trace.question")), " ", question)


def check_question(lesson: str) -> None:
    me, key, right = visitor(), f"check-{lesson}-{visitor().language}", RIGHT_OPTION[lesson]
    options = {option: t(f"{lesson}.check_{option}") for option in CHECK_OPTIONS}
    st.session_state[key] = me.checks.get(lesson)
    question, reason = st.columns(2, gap="medium", vertical_alignment="bottom")
    chosen = question.radio(
        f"**{t(f'{lesson}.check')}**",
        list(options),
        index=None,
        format_func=options.__getitem__,
        key=key,
        on_change=lambda: me.checks.update({lesson: st.session_state[key]}),
    )
    if chosen:
        note_answer(Question("check", lesson), chosen, right)
        verdict = t("check.right" if chosen == right else "check.wrong")
        with reason:
            alert("good" if chosen == right else "note", verdict, t(f"{lesson}.why_{chosen}"))
