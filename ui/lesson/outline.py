"""The questions on a lesson's screens: the one that a model got, and the one for the learner."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from core.classroom.student_work import ClassQuestion
from core.course.curriculum import lessons
from ui.session.classwork import note_answer, of_this_class
from ui.session.transient import answers_kept
from ui.session.visitor import t, visitor
from ui.widgets.fields import bound
from ui.widgets.html import Html, alert, tag

CHECK_OPTIONS = ("a", "b", "c")


def question_line(question: str) -> Html:
    return tag("p", "question", tag("b", "", t("trace.question")), " ", question)


def multiple_choice(
    topic: str, name: str, question: str, options: Mapping[str, str], right: str
) -> str | None:
    """Returns the answer kept by that topic and name. A projector's key shows the right one."""
    me, answers = visitor(), answers_kept(of_this_class(topic))
    given: str | None = answers.get(name)
    keep = partial(answers.__setitem__, name)
    kept = bound(f"{topic}-{name}-{me.language}", given, keep)
    st.radio(f"**{question}**", list(options), index=None, format_func=options.__getitem__, **kept)
    if me.projector and given != right:
        st.button(t("projector.answer"), "reveal", on_click=keep, args=(right,))
    return given


def check_question(lesson: str) -> None:
    right = lessons()[lesson].right_option
    options = {option: t(f"{lesson}.check_{option}") for option in CHECK_OPTIONS}
    question, reason = st.columns(2, gap="medium", vertical_alignment="bottom")
    with question:
        asked = t(f"{lesson}.check")
        chosen = multiple_choice("checks", lesson, asked, options, right)
    if chosen:
        note_answer(ClassQuestion("check", lesson), chosen, right)
        with reason:
            tell_why(chosen, right, t(f"{lesson}.why_{chosen}"))


def tell_why(chosen: str, right: str, reason: str) -> None:
    verdict = t("check.right" if chosen == right else "check.wrong")
    alert("good" if chosen == right else "note", verdict, reason)
