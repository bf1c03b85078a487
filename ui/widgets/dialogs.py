"""The one dialog that may be open. It outlives redraws, which a playing run causes, but no move."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import streamlit as st

from ui.session.transient import Transient
from ui.session.visitor import t
from ui.widgets import html
from ui.widgets.typed_text import guard_unsent_text, save_overtaken_edits

Width = Literal["small", "medium", "large"]


@dataclass
class Dialog:
    title: str
    draw: Callable[[], None]
    width: Width
    place: object = None  # where it was first drawn


OPEN: Transient[Dialog | None] = Transient("dialog", lambda: None, "tab")


def open_dialog(title: str, draw: Callable[[], None], width: Width = "medium") -> None:
    OPEN.set(Dialog(title, draw, width))


def close_dialog() -> None:
    OPEN.clear()


def draw_open_dialog(place: object) -> None:
    """The browser's Back changes the place without dismissing the dialog."""
    dialog = OPEN.get()
    if not dialog or dialog.place not in (None, place):
        close_dialog()
        return
    dialog.place = place

    @st.dialog(dialog.title, width=dialog.width, on_dismiss=close_dialog)
    def inside() -> None:
        save_overtaken_edits()  # A dialog is redrawn without the page.
        if OPEN.get() is not dialog:  # One of its buttons has opened another.
            st.rerun()
        dialog.draw()
        guard_unsent_text("dialog")

    inside()


def ask_first(action: str, loss: str, act: Callable[[], object]) -> None:
    """For a button's `on_click`: says what `action` would lose, and calls `act` only on a yes."""

    def question() -> None:
        html.draw(html.tag("p", "", loss))
        with st.container(horizontal=True, gap="xsmall"):
            is_wanted = st.button(action, "confirm", type="primary")
            is_refused = st.button(t("control.cancel"), "refuse")
        if is_wanted or is_refused:
            close_dialog()
            with html.problems_shown():
                if is_wanted:
                    act()
                st.rerun()

    open_dialog(t("field.are_you_sure"), question, "small")


def dialog_button(
    title: str, icon: str, draw: Callable[[], None], before: Callable[[], None] = lambda: None
) -> None:
    """A quiet button for what only some readers want."""

    def clicked() -> None:
        before()
        open_dialog(title, draw, "large")

    st.button(title, type="tertiary", icon=f":material/{icon}:", on_click=clicked)
