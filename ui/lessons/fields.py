"""Widgets whose values outlive a change of screen, page or language, and a reload."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from core.specs import MAX_QUESTION_CHARACTERS
from ui.visitor import visitor


def text_field(label: str, name: str, default: str = "", *, lines: int = 1) -> str:
    """Each language has its own text, since the default differs."""
    kept = _kept(f"{name}-{visitor().language}", default)
    if lines == 1:
        return str(st.text_input(label, max_chars=MAX_QUESTION_CHARACTERS, **kept))
    return str(
        st.text_area(label, height=46 + 24 * lines, max_chars=MAX_QUESTION_CHARACTERS, **kept)
    )


def switch(label: str, name: str, *, default: bool = False) -> bool:
    return bool(st.toggle(label, **_kept(name, default)))


def slider(label: str, name: str, highest: float, default: float) -> float:
    return float(st.slider(label, 0.0, highest, step=0.1, format="%.1f", **_kept(name, default)))


def whole_number(label: str, name: str, choices: range, default: int) -> int:
    limits = {"min_value": choices[0], "max_value": choices[-1], "step": choices.step}
    return int(st.number_input(label, **limits, **_kept(name, default)))


def one_of(label: str, name: str, options: Mapping[str, str], default: str = "") -> str:
    kept = _kept(name, default or next(iter(options)), options)
    return str(st.selectbox(label, list(options), format_func=options.__getitem__, **kept))


def either(label: str, name: str, options: Mapping[str, str]) -> str:
    kept = _kept(name, next(iter(options)), options)
    chosen = st.segmented_control(
        label, list(options), format_func=options.__getitem__, required=True, **kept
    )
    return str(chosen)


def _kept(name: str, default: object, options: Mapping[str, str] | None = None) -> dict[str, Any]:
    me, key = visitor(), f"{name}-{visitor().language}"
    value = me.fields.get(name, default)
    st.session_state[key] = value if options is None or value in options else default
    return {"key": key, "on_change": lambda: me.fields.update({name: st.session_state[key]})}
