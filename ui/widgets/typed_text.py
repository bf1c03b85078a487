"""Fields for text, none of which loses what was typed in it."""

import json
import re
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.running.specs import MAX_QUESTION_CHARACTERS
from core.visitors.kept import Kept
from ui.session.transient import Transient
from ui.session.visitor import t, visitor
from ui.widgets.html import draw, tag

SCRIPT = Path(__file__).with_name("typed_text.js").read_text(encoding="utf-8")
GUARD = st.components.v2.component("typed_text", js=SCRIPT)
MOST_OFFERED_BACK = 10  # earlier texts of one field


class Editor(NamedTuple):
    shown: str  # what this tab last knew the field to hold
    edit: Callable[[str], None]


EDITORS = Transient("text-editors", dict[str, Editor], "tab")
LATEST = Transient("latest-texts", dict[str, str])  # by field, from whichever tab
CHECKSUMS = Transient("text-checksums", dict[str, list[int]], "tab")  # of the texts shown and sent


def shared_text(
    label: str, key: str, kept: str, save: Callable[[str], None], *, lines: int = 1, **options: Any
) -> str:
    """The caller keeps the text. Another tab's, if it is written over unseen, is offered back."""
    state, latest, editors = st.session_state, LATEST.get(), EDITORS.get()
    css_class = "st-key-" + re.sub("[^a-zA-Z0-9_-]", "-", key.strip())  # as Streamlit makes it
    checksums = CHECKSUMS.get().setdefault(css_class, [0, 0])
    checksums[0] = _checksum(kept)

    def edit(text: str) -> None:
        if (unseen := latest[key]) not in (editors[key].shown, text):
            offer_back(key, unseen)
        save(text)
        latest[key], editors[key] = text, Editor(text, edit)
        checksums[1] = _checksum(text)

    # Setting it each time would undo the letters that were typed while the page was drawn.
    if state.get(key, kept) != kept:
        state[key] = kept
    latest[key], editors[key] = kept, Editor(kept, edit)
    options = {"max_chars": MAX_QUESTION_CHARACTERS, **options}
    options["on_change"] = lambda: edit(state[key])
    if lines == 1:
        text = st.text_input(label, kept, key=key, **options)
    else:
        text = st.text_area(label, kept, key=key, **{"height": 46 + 24 * lines, **options})
    _offer_earlier_text(key, kept)
    return str(text)


def drafts() -> Kept:
    """What is typed in each draft_field. Deleting one empties its field."""
    return visitor().kept("drafts")


def draft_field(label: str, name: str, default: str = "", **options: Any) -> str:
    """For text that a button will send off, such as a question. It is in no link."""
    save = partial(drafts().__setitem__, name)
    return shared_text(label, name, drafts().get(name, default), save, **options)


def form(name: str) -> DeltaGenerator:
    """Enter in one of its fields presses its button whose key begins with `submit-`.

    Streamlit's own form holds back what is typed until then, so leaving the screen loses it.
    """
    return st.container(key=f"form-{name}")


def offer_back(key: str, text: str) -> None:
    """The undo for whatever writes over a field's text: it is shown below the field."""
    if text.strip():
        others = [each for each in _earlier().get(key, []) if each != text]
        _earlier()[key] = [*others, text][-MOST_OFFERED_BACK:]


def save_overtaken_edits() -> None:
    """Typing and then clicking asks for two reruns. The second can cut off the first's callback."""
    for key, editor in list(EDITORS.get().items()):
        if st.session_state.get(key, editor.shown) != editor.shown:
            editor.edit(st.session_state[key])


def guard_unsent_text(part: str) -> None:
    """After the last field of a page or a dialog: tells typed_text.js which texts have arrived."""
    if checksums := CHECKSUMS.get():
        data = {"json": json.dumps(checksums)}  # A list would make Streamlit load pandas.
        GUARD(key=f"unseen-{part}-text", data=data)


def _checksum(text: str) -> int:
    return zlib.adler32(text.encode(errors="replace"))


def _earlier() -> Kept:
    return visitor().kept("replaced_texts")


def _offer_earlier_text(key: str, kept: str) -> None:
    if not (texts := [text for text in _earlier().get(key, []) if text != kept]):
        return
    *older, newest = texts

    def swap() -> None:
        _earlier()[key] = older
        offer_back(key, kept)
        st.session_state[key] = newest
        EDITORS.get()[key].edit(newest)

    earlier = tag("pre", "earlier", newest, tabindex="0")
    draw(tag("div", "alert note", t("field.replaced"), earlier, role="status"))
    with st.container(horizontal=True, gap="xsmall"):
        st.button(t("field.swap"), f"swap-{key}", on_click=swap)
        st.button(
            t("field.forget"), f"forget-{key}", on_click=_earlier().update, args=({key: older},)
        )
