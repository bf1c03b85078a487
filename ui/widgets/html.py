"""Draws text as text. Markdown would strike out `3~5 … 10~20`, set `$5 … $9` as a formula,
and fetch `![](…)`, so nothing from a model, a document or a learner goes through it."""

from html import escape

import streamlit as st


class Html(str):
    """Markup that `tag` made. Every other string is escaped."""


def tag(name: str, classes: str, *children: str, **attributes: str) -> Html:
    inside = "".join(child if isinstance(child, Html) else escape(child) for child in children)
    named = {"class": classes} | {key.replace("_", "-"): v for key, v in attributes.items()}
    written = "".join(f' {key}="{escape(value)}"' for key, value in named.items() if value)
    return Html(f"<{name}{written}>{inside}</{name}>")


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
