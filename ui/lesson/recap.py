"""A lesson's last screen: one sentence, one chart, a few lines of code, and a check question."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from core.base.texts import catalogue
from core.experiments.design import Experiment
from core.experiments.results import Results
from ui.lesson.going_live import button_row
from ui.lesson.outline import check_question
from ui.lesson.predictions import opening_of_lesson
from ui.lesson.question_set import (
    in_place_of_the_screen,
    measured_on,
    not_recorded,
    whole_set_button,
)
from ui.lesson.recorded_sets import comparable, model_switch, results_on_show
from ui.session.visitor import t, visitor
from ui.widgets.charts import count_chart
from ui.widgets.html import alert, draw, tag


def recap(
    lesson: str,
    whole: Experiment | None = None,
    charted: Sequence[str] = (),
    costs: Sequence[str] = (),
) -> None:
    """`whole` may have more conditions than the lesson's pair. The chart has those in `charted`."""
    opening = opening_of_lesson(lesson)
    pair, model = opening.results.experiment, opening.results.models
    whole = whole or pair
    if in_place_of_the_screen(whole, f"{lesson}-recap", model, costs):
        return
    draw(tag("p", "takeaway", t(f"{lesson}.takeaway")))
    chart, code = st.columns(2, gap="medium")
    with chart.container(gap="xxsmall"):
        results = results_on_show(whole, model)
        if comparable(opening.results).cells and not opening.showing:
            alert("note", t("opening.not_shown_other", model=model))
        _draw_chart(lesson, results, charted or pair.conditions)
    code.code(catalogue(visitor().language)[f"{lesson}.code"].strip(), wrap_lines=True)
    check_question(lesson)
    with button_row():
        whole_set_button(whole, f"{lesson}-recap")
        with st.popover(t("recap.why")):
            parts = (("why", "understand"), ("analogy", "in_short"), ("risk", "risk"))
            for title, sentence in parts:
                draw(tag("b", "", t(f"recap.{title}")), tag("p", "why", t(f"{lesson}.{sentence}")))
        model_switch(pair, model)


def _draw_chart(lesson: str, results: Results, conditions: Sequence[str]) -> None:
    """A model may have been recorded in only some of the conditions."""
    present = tuple(name for name in conditions if results.column(name))
    shared = comparable(Results(replace(results.experiment, conditions=present), results.runs))
    if len(present) < 2 or not shared.cells:
        alert("note", not_recorded())
        return
    draw(count_chart(shared, t(f"{lesson}.counted")), measured_on(shared))
