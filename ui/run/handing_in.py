"""Where live runs are off, students hand in their work, and the instructor picks some to run."""

from collections.abc import Sequence

import streamlit as st

from core.classroom.room import HandedIn
from core.running.specs import clean_question
from core.runs.spec import ToolSpec
from ui.session.visitor import student_room, t, visitor
from ui.widgets.html import alert, draw, tag


def hand_in_question() -> None:
    draw(tag("p", "", t("hand_in.about")))
    with st.form("hand-in", border=False):
        question = st.text_input(t("ask.question"), placeholder=t("ask.example"))
        if st.form_submit_button(t("hand_in.button"), type="primary"):
            _hand_in(HandedIn(question=clean_question(question)))


def hand_in_tools(tools: Sequence[ToolSpec]) -> None:
    draw(tag("p", "aside", t("hand_in.about")))
    if st.button(t("hand_in.button"), icon=":material/send:"):
        _hand_in(HandedIn(tools=tuple(tools)))


def _hand_in(work: HandedIn) -> None:
    if room := student_room():
        room.handed_in[visitor().id, bool(work.tools)] = work
        alert("good", t("hand_in.done"))
