"""Projector mode's keys, and its slides. projector.js does the work."""

from pathlib import Path

import streamlit as st

from ui.session.visitor import t, visitor

SCRIPT = Path(__file__).with_name("projector.js").read_text(encoding="utf-8")


class CurtainError(Exception):
    """Ends a page at a result that is still hidden. st.stop() would also drop the keys."""


def draw_clicker() -> None:
    with st.container(key="clicker", horizontal=True, vertical_alignment="center"):
        st.components.v2.component("clicker", js=SCRIPT, isolate_styles=False)(key="keys")
        st.button(
            t("sidebar.leave_projector"),
            type="tertiary",
            on_click=lambda: setattr(visitor(), "projector", False),
        )
