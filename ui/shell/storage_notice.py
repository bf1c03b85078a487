"""Says on every page when work could not be saved, or was lost."""

import streamlit as st

from core.classroom.database import CLASS_SAVER
from core.visitors.database import losses
from core.visitors.saver import Saver
from ui.session.role import may
from ui.session.visitor import say, t, visitor
from ui.widgets.html import alert

GUESTS_LIMITS = ("problem.stored_each", "problem.stored_in_all")


def draw_storage_notice() -> None:
    """It stays until all is saved, or it is dismissed. Only the host reads the remedy."""
    is_host = may("teach")
    for saver in _savers():
        saver.try_again()
    problem = next((saver.problem for saver in _savers() if saver.problem), None)
    sentences = [say(loss) for loss in list(losses.values()) if is_host]
    if problem:
        is_theirs = is_host or problem.key in GUESTS_LIMITS
        sentences += [t("host.not_saved"), say(problem) if is_theirs else t("host.tell_the_host")]
    if sentences:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            alert("problem", *sentences)
            st.button(t("host.dismiss"), "dismiss-storage", on_click=_dismiss)


def _savers() -> list[Saver]:
    return [visitor().saver, CLASS_SAVER] if may("teach") else [visitor().saver]


def _dismiss() -> None:
    for saver in _savers():
        saver.problem = None
    if may("teach"):
        losses.clear()
