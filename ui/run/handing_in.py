"""Students hand in their work, and the instructor picks some to run on the projector."""

from collections.abc import Sequence

import streamlit as st

from core.base.messages import LabError
from core.classroom.student_work import HandedIn
from core.running.specs import clean_question
from core.runs.spec import ToolSpec
from ui.session.role import may
from ui.session.visitor import student_room, t, visitor
from ui.shell.sidebar import must_hand_in
from ui.widgets.html import alert, draw, tag
from ui.widgets.typed_text import draft_field, form


def question_field() -> str:
    """It has no limit, or a pasted question that is too long would vanish with no message."""
    return draft_field(t("ask.question"), "question", placeholder=t("ask.example"), max_chars=None)


def hand_in_question() -> None:
    """In place of the form that asks, where live runs are off."""
    draw(tag("p", "", t("hand_in.too_slow"), " ", t("hand_in.about")))
    with form("hand-in"):
        hand_in_button(question_field())


def hand_in_button(question: str) -> None:
    """A second button for the form that asks. Only a student sees it."""
    if may("hand_in") and st.button(t("hand_in.button"), "submit-work", icon=":material/send:"):
        _hand_in(HandedIn(question=clean_question(question)))


def hand_in_tools(tools: Sequence[ToolSpec]) -> None:
    if not may("hand_in"):
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        is_pressed = st.button(t("hand_in.button"), icon=":material/send:")
        why = t("hand_in.too_slow") if must_hand_in() else ""
        draw(tag("p", "aside", why, " ", t("hand_in.about")))
    if is_pressed:
        _hand_in(HandedIn(tools=tuple(tools)))


def _hand_in(work: HandedIn) -> None:
    if room := student_room():
        try:
            room.work.hand_in(visitor().id, work)
        except LabError:
            alert("problem", t("host.not_handed_in"))
        else:
            alert("good", t("hand_in.done"))
