"""Boxes and the wires between them. picture.css places the boxes, and picture.js lays the wires."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from ui.widgets.html import Html, tag

SCRIPT = Path(__file__).with_name("picture.js").read_text(encoding="utf-8")


class Trip(NamedTuple):
    """Something that travels from box to box."""

    kind: str = ""  # of card, which gives it its colour
    label: str = ""
    stops: tuple[str, ...] = ()


class Picture(NamedTuple):
    markup: Html
    wires: Sequence[tuple[str, str]]
    trip: Trip = Trip()


def box(part: str, name: str, *inside: str, style: str = "", lit: str = "") -> Html:
    """`lit` is the kind of card that this part is busy with."""
    return tag(
        "button",
        f"part {style or part}-part {lit}",
        tag("b", "icon", name),
        *inside,
        type="button",
        data_part=part,
        aria_current="step" if lit else "",
    )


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
