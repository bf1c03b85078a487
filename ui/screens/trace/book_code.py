"""The book's way of setting up an agent, beside the loop that this app really runs."""

from typing import get_args

import streamlit as st

from core.runs.prompts import load_prompt
from core.runs.spec import PromptStyle
from ui.lesson.notebook import draw_cell, function_source, offer_notebook
from ui.session.visitor import t, visitor

DIFFERENCES = ("shape", "example", "tools", "scratchpad", "help", "rules", "mistakes")


def draw_book_code() -> None:
    offer_notebook()
    book, ours = st.columns(2)
    book.markdown(t("book.theirs"))
    with book:
        draw_cell("book-agent")
    ours.markdown(t("book.ours"))
    ours.code(function_source("core/agent/react.py", "react"))

    st.subheader(t("book.prompts"), anchor=False)
    rows = [t("book.header"), "|---|---|---|---|", *(t(f"book.{name}") for name in DIFFERENCES)]
    st.markdown("\n".join(rows))
    for style in get_args(PromptStyle):
        with st.expander(t("book.template", style=style)):
            prompt = load_prompt("react", style, visitor().language)
            template = "\n\n".join(f"[{turn.role}]\n{turn.text}" for turn in prompt.messages)
            st.code(template, None, wrap_lines=True)
