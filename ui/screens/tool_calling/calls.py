"""Tool calling: the JSON that the model sent, the graph that runs it, and a tool's schema."""

from dataclasses import replace

import streamlit as st

from core.base.paths import ASSETS
from core.experiments.claims import company
from core.experiments.design import Experiment
from core.experiments.matching import recorded
from core.runs.picture.inside import raw_reply
from ui.lesson.notebook import function_source
from ui.lesson.outline import question_line
from ui.lesson.predictions import opening_of_lesson
from ui.lesson.recorded_sets import results_on_show
from ui.lesson.side_by_side import SideBySide
from ui.run.compact import searches
from ui.screens.many_tools.asking import ask_button
from ui.screens.tool_calling.graph import draw_graph
from ui.session.visitor import t, visitor
from ui.widgets.fields import either
from ui.widgets.html import Html, draw, tag


def first_replies(pair: Experiment) -> list[str]:
    """Word for word, since their form is all that differs."""
    batch = visitor().batches.get(pair)
    model = opening_of_lesson("tool_calling").results.models
    results = batch.results() if batch else recorded(pair, model)
    if not results.is_whole:
        return ["", ""]
    replies = ("".join(map(raw_reply, cell.runs[0].calls[:1])) for cell in results.cells.values())
    heading = tag("b", "", t("tool_calling.first_reply"))
    return [tag("span", "", heading, tag("code", "raw first-reply", each)) for each in replies]


def the_graph() -> None:
    whole = company.in_each_mode(visitor().language)
    played, drawn = st.columns([4, 5], gap="medium")
    with played.container(gap="xsmall"):
        names = {mode: whole.label(mode, whole.language) for mode in whole.conditions}
        chosen = either(t("tool_calling.mode"), "mode", names)
        mode = next(mode for mode in company.MODES if mode == chosen)
        draw(tag("p", "", t(f"mode.{mode}")), question_line(whole.wording(whole.questions[0])))
        one = replace(whole, conditions=(mode,))
        results = SideBySide(one, results_on_show(whole).models, tell=searches).draw()
        ask_button("many", mode)
    with drawn.container(gap="xsmall"):
        draw_graph(mode, next(iter(results.runs.values())) if results else None)
        draw(tag("p", "aside", t("tool_calling.by_hand")))
        st.code(function_source("assets/snippets/by_hand.py", "by_hand"), wrap_lines=True)


def the_schema() -> Html:
    written = (ASSETS / "snippets" / "order_status.json").read_text(encoding="utf-8")
    return tag("div", "", tag("p", "", t("tool_calling.schema")), tag("pre", "raw", written))
