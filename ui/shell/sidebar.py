"""The sidebar: language, projector and model."""

from dataclasses import replace
from functools import cache, partial

import streamlit as st

from core.base.messages import LabError
from core.base.texts import Language
from core.classroom.database import ClassValues
from core.classroom.ledger import Codes
from core.classroom.room import StudentSeat, current_room
from core.models.providers import HOSTED
from core.models.settings import BUILTIN, Settings, from_environment
from core.visitors.limits import EXPIRY_HOURS, OwnKeySeat, is_guest
from core.visitors.roles import serves_guests
from ui.session.model_choice import EVERY_CHOICE, ModelChoice
from ui.session.role import may, role
from ui.session.visitor import student_room, t, visitor
from ui.shell.model_picker import ModelPicker
from ui.widgets.fields import bound, choice_row
from ui.widgets.html import problems_shown

LANGUAGE_NAMES: dict[Language, str] = {"en": "English", "ko": "한국어"}
# A guest's settings are built on this, so nothing of the host's environment can reach them.
NOT_SET = Settings()


def model_choice() -> ModelChoice:
    """In a class, the instructor's sidebar chooses for everyone."""
    return _class_choice(room.codes) if (room := current_room()) else visitor().choice


def chosen_settings() -> Settings:
    """Enough to search with. A student's embeddings are local: no cap would count the server's."""
    if _own_key() or not may("use_host_model"):
        return _own_settings()
    settings = model_choice().settings(from_environment())
    if room := student_room():
        return replace(settings, embeddings=BUILTIN, seat=StudentSeat(room, visitor().id))
    return settings


def must_hand_in() -> bool:
    room = student_room()
    return bool(room and not room.builtin_is_open and chosen_settings().provider == "builtin")


def current_settings() -> Settings:
    """For a live run."""
    if _own_key() or not may("use_host_model"):
        return _checked_own_settings()
    try:
        settings = chosen_settings()
        settings.check()
    except LabError:
        if student_room():  # What to do about it is for the instructor to read.
            raise LabError("class_model_failed") from None
        raise
    if must_hand_in():
        raise LabError("live_off")
    return settings


@cache
def _class_choice(codes: Codes) -> ModelChoice:
    return ModelChoice(ClassValues("model"))


def _own_key() -> bool:
    """Whether a guest or a student has pasted a key for a provider that is open to them."""
    if may("choose_any_model") or not may("use_own_key"):
        return False
    choice = visitor().choice
    return choice.chosen in HOSTED and bool(choice.typed_key(choice.name(NOT_SET), NOT_SET))


def _own_settings() -> Settings:
    settings = visitor().choice.settings(NOT_SET) if _own_key() else NOT_SET
    return replace(settings, seat=OwnKeySeat(visitor().id))


def _checked_own_settings() -> Settings:
    if not _own_key():
        raise LabError("guest_needs_key")
    settings = _own_settings()
    settings.check()
    return settings


def draw_sidebar() -> None:
    me = visitor()
    choose = partial(setattr, me, "language")
    choice_row(
        t("sidebar.language"), "language", LANGUAGE_NAMES, me.language, choose, labelled=True
    )
    if may("project"):
        turn = partial(setattr, me, "projector")
        st.toggle(t("sidebar.projector"), **bound("projector", me.projector, turn))
    with problems_shown("note"):
        if may("choose_any_model"):
            ModelPicker(model_choice(), from_environment(), EVERY_CHOICE, current_settings).draw()
        elif may("use_own_key"):
            ModelPicker(me.choice, NOT_SET, HOSTED, _checked_own_settings).draw()
    if role() == "guest":
        expiry = t("host.guest_note", hours=EXPIRY_HOURS) if is_guest(me.id) else ""
        st.caption(expiry if serves_guests() else f"{t('host.not_the_owner')} {expiry}")
    elif role() == "student" and may("use_own_key"):
        st.caption(t("room.own_model" if _own_key() else "room.class_model"))
