"""The picture as a Streamlit component, which reports the part that was clicked."""

import json
from collections.abc import Callable

import streamlit as st

from core.runs.picture.boxes import SCRIPT, Picture
from ui.widgets.html import tag


def draw_picture(
    picture: Picture,
    key: str,
    on_click: Callable[[str], None],
    *,
    in_view: bool | None = None,
    on_view: Callable[[bool], None] = lambda _: None,
) -> None:
    """With `in_view`, the browser calls `on_view` whenever that is no longer the truth."""
    component = st.components.v2.component("picture", js=SCRIPT, isolate_styles=False)
    component(
        key=key,
        data={  # For a list or a dict in here, Streamlit would load pandas to look at it.
            "markup": str(tag("div", "lab", picture.markup)),
            "wires": tuple(picture.wires),
            "trip": json.dumps(picture.trip._asdict()),
            "inView": in_view,
        },
        on_part_change=lambda: on_click(str(st.session_state[key].get("part"))),
        on_view_change=lambda: on_view(st.session_state[key].get("view") == "in"),
    )
