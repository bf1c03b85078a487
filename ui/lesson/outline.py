"""The questions on a lesson's screens: the one that a model got, and the one for the learner."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from core.classroom.student_work import Question
from core.course.curriculum import lessons
from ui.session.classwork import note_answer
from ui.session.visitor import t, visitor
from ui.widgets.html import Html, alert, tag

CHECK_OPTIONS = ("a", "b", "c")


def question_line(question: str) -> Html:
    return tag("p", "question", tag("b", "", t("trace.question")), " ", question)


def multiple_choice(
    name: str,
    question: str,
    options: Mapping[str, str],
    right: str,
    given: str | None,
    keep: Callable[[str], None],
) -> str | None:
    """Returns the answer on show. A projector starts with none, and a key shows the right one."""
    me = visitor()
    if me.projector:
        given, keep = me.projected.get(name), partial(me.projected.__setitem__, name)
    key = f"{name}-{me.language}"
    st.session_state[key] = given
    st.radio(
        f"**{question}**",
        list(options),
        index=None,
        format_func=options.__getitem__,
        key=key,
        on_change=lambda: keep(st.session_state[key]),
    )
    if me.projector and given != right:
        st.button(t("projector.answer"), "reveal", on_click=keep, args=(right,))
    return given


def check_question(lesson: str) -> None:
    checks, right = visitor().checks, lessons()[lesson].right_option
    options = {option: t(f"{lesson}.check_{option}") for option in CHECK_OPTIONS}
    question, reason = st.columns(2, gap="medium", vertical_alignment="bottom")
    with question:
        given, keep = checks.get(lesson), partial(checks.__setitem__, lesson)
        asked = t(f"{lesson}.check")
        chosen = multiple_choice(f"check-{lesson}", asked, options, right, given, keep)
    if chosen:
        note_answer(Question("check", lesson), chosen, right)
        verdict = t("check.right" if chosen == right else "check.wrong")
        with reason:
            alert("good" if chosen == right else "note", verdict, t(f"{lesson}.why_{chosen}"))
