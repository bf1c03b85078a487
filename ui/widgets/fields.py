"""Widgets whose values outlive a change of screen, page or language, and can be set by a link."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from core.running.specs import MAX_QUESTION_CHARACTERS
from ui.session.visitor import visitor
from ui.widgets.links import linked


def text_field(label: str, name: str, default: str = "", *, lines: int = 1) -> str:
    """Each language has its own text, since the default differs."""
    most = MAX_QUESTION_CHARACTERS
    kept = _kept(f"{name}-{visitor().language}", default, lambda written: written[:most])
    if lines == 1:
        return str(st.text_input(label, max_chars=most, **kept))
    return str(st.text_area(label, height=46 + 24 * lines, max_chars=most, **kept))


def switch(label: str, name: str, *, default: bool = False, in_links: bool = True) -> bool:
    values = {"0": False, "1": True} if in_links else {}
    return bool(st.toggle(label, **_kept(name, default, values.__getitem__)))


def slider(label: str, name: str, highest: float, default: float) -> float:
    stops = {tenth / 10: tenth / 10 for tenth in range(round(highest * 10) + 1)}
    kept = _kept(name, default, lambda written: stops[round(float(written), 1)])
    return float(st.slider(label, 0.0, highest, step=0.1, format="%.1f", **kept))


def whole_number(label: str, name: str, choices: range, default: int) -> int:
    kept = _kept(name, default, lambda written: min(max(int(written), choices[0]), choices[-1]))
    return int(st.number_input(label, choices[0], choices[-1], step=choices.step, **kept))


def one_of(label: str, name: str, options: Mapping[str, str], default: str = "") -> str:
    kept = _kept(name, default or next(iter(options)), str, options)
    return str(st.selectbox(label, list(options), format_func=options.__getitem__, **kept))


def either(label: str, name: str, options: Mapping[str, str]) -> str:
    kept = _kept(name, next(iter(options)), str, options)
    chosen = st.segmented_control(
        label, list(options), format_func=options.__getitem__, required=True, **kept
    )
    return str(chosen)


def _kept(
    name: str,
    default: object,
    read: Callable[[str], object],
    options: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    me, key = visitor(), f"{name}-{visitor().language}"
    value = linked(name, me.fields.get(name, default), read)
    st.session_state[key] = value if options is None or value in options else default
    return {"key": key, "on_change": lambda: me.fields.update({name: st.session_state[key]})}
