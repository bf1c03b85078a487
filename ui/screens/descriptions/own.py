"""Tool descriptions: the learner writes names and descriptions, and has them scored."""

from dataclasses import replace

import streamlit as st

from core.base.messages import LabError
from core.classroom.student_work import ToolScore
from core.course.samples import source_of
from core.experiments.claims import descriptions
from core.experiments.claims.descriptions import OWN, Descriptions
from core.experiments.results import Results
from core.experiments.summary import verdict
from core.running.specs import check_names
from core.runs.spec import ToolSpec
from ui.lesson.going_live import button_row, follow_batch, live_buttons
from ui.lesson.measured import how_measured
from ui.lesson.question_set import draw_results
from ui.lesson.tool_choice import draw_choices
from ui.run.compact import reading_label
from ui.run.handing_in import hand_in_tools
from ui.screens.descriptions.quick_check import quick_check
from ui.session.classwork import note_score
from ui.session.visitor import say, t, visitor
from ui.shell.sidebar import chosen_settings, must_hand_in
from ui.widgets.charts import score_chart
from ui.widgets.fields import switch, text_field
from ui.widgets.html import alert, draw, tag

FIRST_QUESTIONS = 4  # on the built-in model, where the whole set takes minutes


def write_your_own() -> None:
    me = visitor()
    draw(tag("p", "", t("descriptions.own")))
    if not (tools := _tool_fields()):
        return
    draw(quick_check(tools))
    experiment = descriptions.own(me.language, tools)
    batch, first = me.batches.get(experiment), experiment.questions[:FIRST_QUESTIONS]
    hand_in_tools(tools)
    if must_hand_in():
        return
    if chosen_settings().provider == "builtin" and (not batch or batch.missing(first)):
        name, questions = t("descriptions.score_first", n=len(first)), first
    else:
        is_begun = batch and batch.missing()
        name, questions = t("descriptions.score_rest" if is_begun else "descriptions.score"), ()
    with button_row():
        live_buttons(experiment, "own", name, questions, reuse=True, main=not batch)
    follow_batch(experiment)
    if batch:
        _draw_score(experiment, batch.results())


def _tool_fields() -> list[ToolSpec]:
    """Nothing while a name is wrong. An empty description is a valid experiment."""
    language = visitor().language
    starters = descriptions.tools_for(descriptions.chapter_pair()[0], language)
    if descriptions.offers("news") and switch(t("descriptions.add_news"), "own-news"):
        starters += descriptions.tools_for("news_blank", language)[-1:]
    tools: list[ToolSpec] = []
    for starter in starters:
        source = source_of(starter)
        about = reading_label(source)
        with st.container(gap="xsmall", key=f"own-{source}"):
            left, right = st.columns([1, 4], gap="xsmall")
            with left:
                name = text_field(
                    t("descriptions.name", source=about), f"name-{source}", starter.name
                )
            with right:
                title, field = t("descriptions.description", source=about), f"description-{source}"
                description = text_field(title, field, starter.description, live=True)
            try:
                check_names([*(tool.name for tool in tools), name.strip()])
            except LabError as error:
                alert("problem", say(error.message))
                continue
        tools.append(starter.changed(name=name.strip(), description=description))
    return tools if len(tools) == len(starters) else []


def _draw_score(experiment: Descriptions, so_far: Results) -> None:
    """The baselines are counted on just the questions that the learner's tools have had."""
    scored = tuple(question for condition, question in so_far.cells if condition == OWN)
    if not scored:
        return
    results, language = (
        Results(replace(experiment, questions=scored), so_far.runs),
        visitor().language,
    )
    score = results.score(OWN)
    note_score(experiment.own_tools, ToolScore(score.correct, score.n, results.models))
    draw(score_chart(results))
    how_measured(results)
    for column, (_, baseline) in zip(st.columns(2), experiment.pairs(), strict=True):
        paired = results.compare(OWN, baseline)
        changes = [
            tag("li", "", t(f"descriptions.{change}", question=experiment.wording(question)))
            for change, questions in (("gained", paired.only_first), ("lost", paired.only_second))
            for question in questions
        ]
        with column:
            draw(
                tag(
                    "h2",
                    "over",
                    t("descriptions.against", name=experiment.label(baseline, language)),
                ),
                tag("p", "", verdict(results, OWN, baseline, language)),
                tag("ul", "changes", *changes),
            )
    draw_choices(results, OWN, "own")
    fold = st.expander(t("descriptions.own_grid"), key="own-grid", on_change="rerun")
    if fold.open:
        with fold:
            draw_results(results, "own")
