"""The Next button that each page and screen ends with."""

from collections.abc import Callable

import streamlit as st

from ui.shell import PAGES
from ui.visitor import t


def forward(
    name: str, key: str, on_click: Callable[[], None] | None = None, *, main: bool = True
) -> bool:
    return st.button(
        t("screen.next", name=name),
        key,
        type="primary" if main else "secondary",
        icon=":material/arrow_forward:",
        icon_position="right",
        on_click=on_click,
    )


def next_page(page: str, *, main: bool = True) -> None:
    if forward(t(f"page.{page}"), "next-page", main=main):
        st.switch_page(PAGES[page])
