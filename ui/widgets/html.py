"""Draws text as text. Markdown would strike out `3~5 … 10~20`, set `$5 … $9` as a formula,
and fetch `![](…)`, so nothing from a model, a document or a learner goes through it."""

import streamlit as st

from core.base.markup import Html as Html
from core.base.markup import tag as tag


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
