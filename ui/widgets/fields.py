"""Widgets whose values outlive a change of screen and a restart, and can be set by a link."""

from collections.abc import Callable, Mapping, MutableMapping, Sequence
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from core.running.specs import MAX_QUESTION_CHARACTERS
from ui.session.visitor import t, visitor
from ui.widgets.html import alert
from ui.widgets.links import linked

Option = TypeVar("Option", bound=str)


def text_field(
    label: str, name: str, default: str = "", *, lines: int = 1, live: bool = False
) -> str:
    """Each language has its own text, since the default differs. `live` reports as one types."""
    me, most = visitor(), MAX_QUESTION_CHARACTERS
    name = f"{name}-{me.language}"
    kept = linked(name, me.fields.get(name, default), lambda written: written[:most])
    save = partial(me.fields.__setitem__, name)
    return shared_text(label, name, kept, save, lines=lines, live=live)


def shared_text(
    label: str,
    key: str,
    kept: str,
    save: Callable[[str], None],
    *,
    lines: int = 1,
    live: bool = False,
    **options: Any,
) -> str:
    """Another tab may edit it too. A version that is written over unseen is offered back."""
    state, replaced = st.session_state, visitor().kept("replaced_texts")
    latest, seen = visitor().latest_texts, state.setdefault("seen_texts", {})

    def edit(text: str) -> None:
        if (unseen := latest[key]) not in (seen[key], text):
            replaced[key] = unseen
        save(text)
        latest[key] = seen[key] = text

    def swap() -> None:
        other, replaced[key] = replaced[key], kept
        state[key] = other
        edit(other)

    # Setting it each time would undo the letters that were typed while the page was drawn.
    if state.get(key, kept) != kept:
        state[key] = kept
    latest[key] = seen[key] = kept
    state.setdefault("text_editors", {})[key] = edit
    options = {"max_chars": MAX_QUESTION_CHARACTERS, **options}
    options["on_change"] = lambda: edit(state[key])
    if lines == 1:
        text = st.text_input(label, kept, key=key, live=live, **options)
    else:
        text = st.text_area(label, kept, key=key, **{"height": 46 + 24 * lines, **options})
    if key in replaced:
        alert("note", t("field.replaced", text=replaced[key]))
        with st.container(horizontal=True, gap="xsmall"):
            st.button(t("field.swap"), f"swap-{key}", on_click=swap)
            st.button(t("field.forget"), f"forget-{key}", on_click=replaced.pop, args=(key, None))
    return str(text)


def save_overtaken_edits() -> None:
    """Typing and then clicking asks for two reruns. The second can cut off the first's callback."""
    state = st.session_state
    for key, edit in list(state.get("text_editors", {}).items()):
        if key in state and state[key] != state["seen_texts"][key]:
            edit(state[key])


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
    kept = _kept(name, default or next(iter(options)), str, options)
    return str(st.selectbox(label, list(options), format_func=options.__getitem__, **kept))


def either(label: str, name: str, options: Mapping[str, str]) -> str:
    """A projector's keys turn it, so there it is back at its first option after each reset."""
    me, first = visitor(), next(iter(options))
    kept = _kept(name, first, str, options, me.projected if me.projector else None)
    chosen = st.segmented_control(
        label, list(options), format_func=options.__getitem__, required=True, **kept
    )
    return str(chosen)


def button_row(
    label: str,
    key: str,
    options: Mapping[Option, str],
    chosen: Option,
    choose: Callable[[Option], object],
    *,
    labelled: bool = False,
) -> None:
    """One is always pressed. The caller keeps which, and hears of a change through `choose`."""
    st.session_state[key] = chosen

    def changed() -> None:
        choose(st.session_state[key])

    st.segmented_control(
        label,
        list(options),
        format_func=options.__getitem__,
        key=key,
        required=True,
        label_visibility="visible" if labelled else "collapsed",
        on_change=changed,
    )


def _kept(
    name: str,
    default: object,
    read: Callable[[str], object],
    options: Mapping[str, str] | None = None,
    store: MutableMapping[str, Any] | None = None,
) -> dict[str, Any]:
    key, values = f"{name}-{visitor().language}", visitor().fields if store is None else store
    value = linked(name, values.get(name, default), read)
    if store is not None:
        store[name] = value  # A link's value would otherwise last one drawing.
    st.session_state[key] = value if options is None or value in options else default
    return {"key": key, "on_change": lambda: values.update({name: st.session_state[key]})}
