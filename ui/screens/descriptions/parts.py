"""Tool descriptions: the screens that take the chapter's pair apart, and build a good one."""

from dataclasses import replace

import streamlit as st

from core.course.current import course
from core.course.wordings import orders
from core.experiments.claims import descriptions
from core.experiments.claims.descriptions import CLAUSES, Descriptions, order_label
from core.experiments.results import Results
from core.runs.cards import cards_of
from ui.lesson.going_live import button_row, follow_batch, live_buttons
from ui.lesson.measured import how_measured
from ui.lesson.outline import question_line
from ui.lesson.question_set import folded_set
from ui.lesson.recorded_sets import results_on_show
from ui.lesson.side_by_side import SideBySide
from ui.lesson.tool_choice import chance_chart, draw_choices, text_seen, wanted_against_chosen
from ui.run.compact import story, verdict_line
from ui.run.picture.of_the_tools import draw_what_the_model_sees
from ui.session.visitor import t, visitor
from ui.widgets.charts import labels
from ui.widgets.fields import either, one_of, switch
from ui.widgets.html import alert, draw, tag

TRAPS = {"news": descriptions.news, "overlap": descriptions.overlap}


def draw_both_toolboxes() -> None:
    """The chapter's pair, each as the model sees it."""
    pair = descriptions.vague_and_precise(visitor().language)
    sides = zip(st.columns(2), "AB", labels(pair), pair.conditions, strict=True)
    for column, letter, name, condition in sides:
        with column:
            draw_what_the_model_sees(f"{letter}. {name}", pair.tools(condition), f"tools-{letter}")


def take_apart() -> None:
    whole = descriptions.whole_set(visitor().language)
    draw(tag("p", "", t("descriptions.apart")))
    with st.container(horizontal=True, gap="small"):
        factors = {
            "names": {level: t(f"level.{level}") for level in ("neutral", "telling")},
            "wording": {level: t(f"level.{level}") for level in ("vague", "precise")},
            "order": {o: order_label(course(), o, visitor().language) for o in orders(course())},
        }
        condition = "_".join(either(t(f"factor.{name}"), name, factors[name]) for name in factors)
        options = {question: whole.wording(question) for question in whole.questions}
        question = one_of(t("grid.question"), "descriptions-question", options)

    results = _results(whole, condition)
    if cell := results.column(condition).get(question):
        run, wanted = cell.runs[0], whole.wanted(question)
        seen, chose = st.columns(2, gap="medium")
        with seen:
            draw(text_seen(run))
            draw(wanted_against_chosen(results, condition))
            how_measured(results)
        with chose:
            draw(tag("h2", "over", t("choice.first_step")), story(cards_of(*run.events)))
            draw(verdict_line(cell.verdict, wanted), chance_chart(run, wanted))
    _where_it_leads()
    folded_set(whole, "crossed")


def _where_it_leads() -> None:
    """The other screens stop at the first Action. These two runs go on to their answers."""
    fold = st.expander(t("descriptions.whole_runs"), key="whole-runs", on_change="rerun")
    if fold.open:
        with fold:
            pair = descriptions.opening(visitor().language)
            draw(question_line(pair.wording(pair.questions[0])))
            SideBySide(pair).draw()


def build() -> None:
    whole = descriptions.builder(visitor().language)
    draw(tag("p", "", t("descriptions.build")))
    with st.container(horizontal=True, gap="medium"):
        clauses = [
            clause for clause in CLAUSES if switch(t(f"clause.{clause}"), f"clause-{clause}")
        ]
    _one_condition(whole, descriptions.builder_condition(clauses), "builder")


def traps() -> None:
    language = visitor().language
    sets = {name: make(language) for name, make in TRAPS.items() if descriptions.offers(name)}
    with st.container(horizontal=True, gap="medium"):
        name = either(
            t("descriptions.trap"), "trap", {name: t(f"descriptions.{name}") for name in sets}
        )
        options = {each: sets[name].label(each, language) for each in sets[name].conditions}
        condition = either(t("factor.wording"), f"trap-{name}", options)
    draw(tag("p", "", t(f"descriptions.about_{name}")))
    _one_condition(sets[name], condition, name)


def _one_condition(whole: Descriptions, condition: str, key: str) -> None:
    results = _results(whole, condition)
    if column := results.column(condition):
        score = results.score(condition)
        seen, chose = st.columns([2, 3], gap="medium")
        with seen:
            draw(text_seen(next(iter(column.values())).runs[0]))
            count = t("choice.score", correct=score.correct, n=score.n)
            draw(tag("p", "score", count, role="status"))
            how_measured(results)
        with chose:
            draw_choices(results, condition, key)
    folded_set(whole, key)


def _results(whole: Descriptions, condition: str) -> Results:
    """The visitor's own whole set if it has this condition. Else the condition by itself."""
    alone, live = replace(whole, conditions=(condition,)), visitor().batches.get(whole)
    if live and len(live.results().column(condition)) == len(whole.questions):
        return live.results()
    results = results_on_show(
        alone, results_on_show(whole).models
    )  # One model, for every condition.
    if visitor().batches.get(alone) or not results.cells:
        if not results.cells:
            alert("note", t("pair.not_recorded"))
        with button_row():
            live_buttons(alone, "condition", t("pair.live"))
        follow_batch(alone)
    return results
