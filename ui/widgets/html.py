"""Draws text as text. Markdown would strike out `3~5 … 10~20`, set `$5 … $9` as a formula,
and fetch `![](…)`, so nothing from a model, a document or a learner goes through it."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core.base.markup import Html as Html
from core.base.markup import tag as tag
from core.base.messages import LabError
from ui.session.visitor import say


def draw(*parts: Html) -> None:
    st.html(tag("div", "lab", *parts))


def alert(level: str, *sentences: str) -> None:
    """`level` is good, note or problem."""
    role = "alert" if level == "problem" else "status"
    spaced = [part for sentence in sentences for part in (" ", sentence)][1:]
    draw(tag("div", f"alert {level}", *spaced, role=role))


def literal(label: str) -> str:
    """For a widget's label, which is always Markdown: a code span is taken as it stands."""
    return "`" + " ".join(label.replace("`", "'").split()) + "`"


@contextmanager
def problems_shown(level: str = "problem") -> Iterator[None]:
    """A LabError ends the block, and is told in its place. The rest of the page goes on."""
    try:
        yield
    except LabError as error:
        alert(level, say(error.message))
