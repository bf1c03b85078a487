"""Widgets whose values outlive a change of screen and a restart, and can be set by a link."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from core.running.specs import MAX_QUESTION_CHARACTERS
from ui.session.transient import answers_kept
from ui.session.visitor import t, visitor
from ui.widgets.links import linked
from ui.widgets.typed_text import offer_back, shared_text

Option = TypeVar("Option", bound=str)


def bound(key: str, value: object, keep: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that make any of Streamlit's widgets show `value`, and tell `keep` a change."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: keep(st.session_state[key])}


def text_field(label: str, name: str, default: str = "", **options: Any) -> str:
    """Each language has its own text, since the default differs. `options` go to shared_text."""
    name, fields = _in_language(name), visitor().fields
    before = fields.get(name, default)
    text = linked(fields, name, default, lambda written: written[:MAX_QUESTION_CHARACTERS])
    if before not in (text, default):  # The link may be older than what they have typed.
        offer_back(name, before)
    return shared_text(label, name, text, partial(fields.__setitem__, name), **options)


def text_of(name: str, default: str) -> str:
    """What a text_field holds, where it is not drawn."""
    return str(visitor().fields.get(_in_language(name), default))


def write_over(name: str, text: str | None) -> None:
    """Sets a text_field, or with None resets it. What it held is offered back."""
    name, fields = _in_language(name), visitor().fields
    if (before := fields.pop(name, text)) != text:
        offer_back(name, before)
    if text is not None:
        fields[name] = text


def original_button(defaults: Mapping[str, str]) -> None:
    """Resets the text_fields of these names."""
    edited = [name for name, text in defaults.items() if text_of(name, text) != text]

    def reset() -> None:
        for name in edited:
            write_over(name, None)

    key, icon = f"original-{next(iter(defaults))}", ":material/undo:"
    st.button(t("field.original"), key, icon=icon, on_click=reset, disabled=not edited)


def switch(label: str, name: str, *, default: bool = False, in_links: bool = True) -> bool:
    values = {"0": False, "1": True} if in_links else {}
    return bool(st.toggle(label, **_kept(name, default, values.__getitem__)))


def slider(label: str, name: str, stops: Sequence[float], default: float) -> float:
    """The stops are evenly spaced. A link's value goes to the nearest."""

    def nearest(written: str) -> float:
        return min(stops, key=lambda stop: abs(stop - float(written)))

    kept, step = _kept(name, default, nearest), stops[1] - stops[0]
    return float(st.slider(label, stops[0], stops[-1], step=step, format="%.1f", **kept))


def whole_number(label: str, name: str, choices: range, default: int) -> int:
    kept = _kept(name, default, lambda written: min(max(int(written), choices[0]), choices[-1]))
    return int(st.number_input(label, choices[0], choices[-1], step=choices.step, **kept))


def one_of(label: str, name: str, options: Mapping[str, str], default: str = "") -> str:
    fields, default = visitor().fields, default or next(iter(options))
    chosen = linked(fields, name, default, str)
    keep = partial(fields.__setitem__, name)
    kept = bound(_in_language(name), chosen if chosen in options else default, keep)
    return str(st.selectbox(label, list(options), format_func=options.__getitem__, **kept))


def some_of(
    label: str, name: str, options: Mapping[str, str], default: Sequence[str] = ()
) -> list[str]:
    fields = visitor().fields
    chosen = [option for option in options if option in fields.get(name, default)]
    kept = bound(_in_language(name), chosen, partial(fields.__setitem__, name))
    st.pills(label, list(options), selection_mode="multi", format_func=options.__getitem__, **kept)
    return chosen


def either(label: str, name: str, options: Mapping[str, str], *, labelled: bool = True) -> str:
    """A projector's keys turn it, so there it is back at its first option after each reset."""
    values, first = answers_kept("fields"), next(iter(options))
    chosen = linked(values, name, first, str)
    chosen = chosen if chosen in options else first
    keep = partial(values.__setitem__, name)
    choice_row(label, _in_language(name), options, chosen, keep, labelled=labelled)
    return str(chosen)


def choice_row(
    label: str,
    key: str,
    options: Mapping[Option, str],
    chosen: Option,
    choose: Callable[[Option], object],
    *,
    labelled: bool = False,
) -> None:
    """One is always pressed. The caller keeps which, and hears of a change through `choose`."""

    def shown(option: Option) -> str:
        """Streamlit looks for an emoji in a first word that is not ASCII, slowly at first."""
        return options[option] if options[option].split(" ")[0].isascii() else f" {options[option]}"

    st.segmented_control(
        label,
        list(options),
        format_func=shown,
        required=True,
        label_visibility="visible" if labelled else "collapsed",
        **bound(key, chosen, choose),
    )


def _in_language(name: str) -> str:
    return f"{name}-{visitor().language}"


def _kept(name: str, default: object, read: Callable[[str], object]) -> dict[str, Any]:
    fields = visitor().fields
    value = linked(fields, name, default, read)
    return bound(_in_language(name), value, partial(fields.__setitem__, name))
