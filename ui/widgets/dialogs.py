"""The one dialog that may be open. It outlives redraws, which a playing run causes, but no move."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import streamlit as st

Width = Literal["medium", "large"]


@dataclass
class Dialog:
    title: str
    draw: Callable[[], None]
    width: Width
    place: object = None  # where it was first drawn


def open_dialog(title: str, draw: Callable[[], None], width: Width = "medium") -> None:
    st.session_state.dialog = Dialog(title, draw, width)


def close_dialog() -> None:
    st.session_state.pop("dialog", None)


def draw_open_dialog(place: object) -> None:
    """The browser's Back changes the place without dismissing the dialog."""
    dialog: Dialog | None = st.session_state.get("dialog")
    if not dialog or dialog.place not in (None, place):
        close_dialog()
        return
    dialog.place = place

    @st.dialog(dialog.title, width=dialog.width, on_dismiss=close_dialog)
    def inside() -> None:
        dialog.draw()

    inside()


def dialog_button(
    title: str, icon: str, draw: Callable[[], None], before: Callable[[], None]
) -> None:
    """A quiet button for what only some readers want."""

    def clicked() -> None:
        before()
        open_dialog(title, draw, "large")

    st.button(title, type="tertiary", icon=f":material/{icon}:", on_click=clicked)
