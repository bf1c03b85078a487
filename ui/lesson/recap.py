"""A lesson's last screen: one sentence, one chart, a few lines of code, and a check question."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from core.base.texts import catalogue
from core.course.current import sentence_key
from core.experiments.design import Experiment
from core.experiments.openings import Opening
from core.experiments.results import Results
from ui.lesson.going_live import quiet_row
from ui.lesson.measured import how_measured
from ui.lesson.opening import caveats
from ui.lesson.outline import check_question
from ui.lesson.predictions import opening_of_lesson
from ui.lesson.question_set import in_place_of_the_screen, not_recorded, whole_set_button
from ui.lesson.recorded_sets import comparable, model_switch, results_on_show
from ui.session.visitor import t, visitor
from ui.widgets.charts import count_chart, labels
from ui.widgets.html import Html, alert, draw, tag


def recap(
    lesson: str,
    whole: Experiment | None = None,
    charted: Sequence[str] = (),
    costs: Sequence[str] = (),
    chart: Callable[[Results], Html] | None = None,
) -> None:
    """`whole` may have other conditions than the pair. The chart has those in `charted`."""
    opening = opening_of_lesson(lesson)
    pair, model = opening.results.todays, opening.results.models
    whole = whole or pair
    if in_place_of_the_screen(whole, f"{lesson}-recap", model, costs):
        return
    draw(tag("p", "takeaway", t(f"{lesson}.takeaway")))
    evidence, code = st.columns([5, 4], gap="medium")
    results = _to_chart(opening, whole, charted)
    with evidence.container(gap="xxsmall"):
        _draw_chart(opening, results, chart or partial(count_chart, counted=t(f"{lesson}.counted")))
    lines = catalogue(visitor().language)[sentence_key(f"{lesson}.code")]
    code.code(lines.strip(), wrap_lines=True)
    check_question(lesson)
    with quiet_row("recap"):
        with st.popover(t("recap.why"), type="tertiary"):
            parts = (("why", "understand"), ("analogy", "in_short"), ("risk", "risk"))
            for title, sentence in parts:
                draw(tag("b", "", t(f"recap.{title}")), tag("p", "why", t(f"{lesson}.{sentence}")))
        with how_measured(comparable(results)):
            whole_set_button(whole, f"{lesson}-recap")
            model_switch(pair, model)


def _to_chart(opening: Opening, whole: Experiment, charted: Sequence[str]) -> Results:
    """The visitor's own finished set. Else recordings, which must have the lesson's very runs."""
    pair, batch = opening.results, visitor().batches.get(whole)
    if not set(pair.experiment.conditions) <= set(whole.conditions):  # It is another experiment.
        return results_on_show(whole)
    results = results_on_show(whole, pair.models)
    conditions = tuple(charted or pair.experiment.conditions)
    shared = comparable(Results(replace(results.experiment, conditions=conditions), results.runs))
    is_own = batch and not (batch.missing() and pair.cells)
    return shared if is_own or comparable(pair).cells.items() <= shared.cells.items() else pair


def _draw_chart(opening: Opening, results: Results, chart: Callable[[Results], Html]) -> None:
    if not (shared := comparable(results)).cells:
        alert("note", not_recorded())
        return
    pair = opening.results.todays
    if results.is_earlier:
        pair = replace(pair, questions=results.experiment.questions)
    if results.experiment.scene == pair.scene:  # The warnings are about the pair's own runs.
        charted = Opening(Results(pair, results.runs))
        if warnings := caveats(charted) + _against_the_takeaway(charted):
            alert("note", *warnings)
    draw(chart(shared))


def _against_the_takeaway(opening: Opening) -> list[str]:
    """The idea showed on some question, and yet the set as a whole went the other way."""
    better, worse = map(comparable(opening.results).score, opening.better_and_worse)
    if not (opening.showing and better.correct < worse.correct):
        return []
    name, _ = labels(opening.results.experiment, *opening.better_and_worse)
    return [t("opening.against", better=name)]
