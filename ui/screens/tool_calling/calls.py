"""Tool calling: the JSON that the model sent, a tool's schema, and the graph by hand."""

import streamlit as st

from core.base.paths import ASSETS
from ui.lesson.predictions import opening_of_lesson
from ui.lesson.question_set import not_recorded
from ui.run.inside_step import raw_reply
from ui.screens.tool_calling.graph import draw_graph
from ui.session.visitor import t
from ui.widgets.html import alert, draw, tag
from ui.widgets.source_code import function_source

SNIPPETS = "assets/snippets/by_hand.py"


def what_was_sent() -> None:
    results = opening_of_lesson("tool_calling").example
    if not results.is_whole:
        alert("note", not_recorded())
        return
    text, calls = (cell.runs[0] for cell in results.cells.values())
    sides = [
        tag(
            "section",
            "side",
            tag("h2", "", t(f"tool_calling.{name}")),
            *(tag("pre", "raw", raw_reply(call)) for call in run.calls[:1]),
        )
        for name, run in (("as_text", text), ("as_json", calls))
    ]
    draw(tag("p", "", t("tool_calling.sent")), tag("div", "pair", *sides))
    if calls.spec.prompt.style == "small":
        draw(tag("p", "aside", t("tool_calling.adapted", model=calls.spec.model.name)))
    draw(tag("h2", "", t("tool_calling.graph")))
    draw_graph("model_decides", calls)


def the_schema() -> None:
    draw(tag("p", "", t("tool_calling.schema")))
    function, schema = st.columns(2, gap="medium")
    with function:
        draw(tag("h2", "", t("tool_calling.you_write")))
        st.code(function_source(SNIPPETS, "order_status"), wrap_lines=True)
    with schema:
        draw(tag("h2", "", t("tool_calling.model_gets")))
        written = (ASSETS / "snippets" / "order_status.json").read_text(encoding="utf-8")
        st.code(written, "json", wrap_lines=True)


def by_hand() -> None:
    draw(tag("p", "", t("tool_calling.by_hand")))
    for column, name in zip(st.columns([2, 3]), ("in_one_call", "by_hand"), strict=True):
        column.code(function_source(SNIPPETS, name), wrap_lines=True)
