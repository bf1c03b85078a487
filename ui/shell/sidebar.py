"""The sidebar: language, projector and model."""

from dataclasses import replace

import streamlit as st

from core.base.messages import LabError
from core.classroom.room import StudentSeat, current_room
from core.models.providers import HOSTED
from core.models.settings import BUILTIN, Settings, from_environment
from ui.session.model_choice import EVERY_CHOICE, ModelChoice
from ui.session.role import may
from ui.session.visitor import say, student_room, t, visitor
from ui.shell.model_picker import ModelPicker
from ui.widgets.html import alert

LANGUAGE_NAMES = {"en": "English", "ko": "한국어"}


_class_choice = ModelChoice()  # The instructor's sidebar chooses for the whole class.


def model_choice() -> ModelChoice:
    return _class_choice if current_room() else visitor().choice


def chosen_settings() -> Settings:
    """Enough to search with. A student's embeddings are local: no cap would count the server's."""
    settings = model_choice().settings(from_environment())
    if room := student_room():
        return replace(settings, embeddings=BUILTIN, seat=StudentSeat(room, visitor().id))
    return settings


def must_hand_in() -> bool:
    room = student_room()
    return bool(room and not room.builtin_is_open and chosen_settings().provider == "builtin")


def current_settings() -> Settings:
    """For a live run."""
    if must_hand_in():
        raise LabError("live_off")
    settings = chosen_settings()
    settings.check()
    return settings


def draw_sidebar() -> None:
    me = visitor()
    st.session_state.language = me.language
    st.segmented_control(
        t("sidebar.language"),
        list(LANGUAGE_NAMES),
        format_func=LANGUAGE_NAMES.__getitem__,
        key="language",
        required=True,
        on_change=lambda: setattr(me, "language", st.session_state.language),
    )
    if student_room():
        return
    st.session_state.projector = me.projector
    st.toggle(
        t("sidebar.projector"),
        key="projector",
        on_change=lambda: setattr(me, "projector", st.session_state.projector),
    )
    offered = EVERY_CHOICE if may("choose_any_model") else HOSTED
    try:
        ModelPicker(model_choice(), from_environment(), offered, current_settings).draw()
    except LabError as error:
        alert("note", say(error.message))
