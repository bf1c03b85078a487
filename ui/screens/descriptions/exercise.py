"""Tool descriptions: the learner changes four tools' descriptions, and the bars answer."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from core.course.current import course
from core.course.wordings import CLAUSES, REWRITES, has_material_for
from core.experiments.claims import exercise
from core.experiments.claims.exercise import OWN, PRECISE, VAGUE, Exercise
from core.experiments.results import Results
from core.runs.spec import ToolSpec
from ui.lesson.going_live import button_row, follow_batch, live_buttons, quiet_row
from ui.lesson.measured import how_measured
from ui.lesson.question_set import in_place_of_the_screen, whole_set_button
from ui.lesson.recorded_sets import model_switch, results_on_show
from ui.run.compact import reading_label
from ui.screens.descriptions.bars import draw_bars
from ui.screens.descriptions.own_words import WAY, write_your_own
from ui.session.transient import answers_kept
from ui.session.visitor import student_room, t, visitor
from ui.widgets.fields import either, switch
from ui.widgets.html import Html, draw, tag

KEY = "exercise"


def draw_exercise() -> None:
    sets = recorded_sets()
    first = next(iter(sets.values()))
    model = results_on_show(first).models  # One model, whatever the learner flips.
    if (room := student_room()) and room.hides("descriptions"):
        sets = {}  # Their scores would give the held result away.
    way = answers_kept("fields").get(WAY)
    if in_place_of_the_screen(sets.get(str(way), first), KEY, model):
        return
    with st.container(gap="xsmall"):
        draw(tag("p", "", t("exercise.task")))
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            ways = {name: t(f"exercise.{name}") for name in (*sets, OWN)}
            way = either(t("exercise.way"), WAY, ways, labelled=False)
            condition = _choose_condition(way, sets[way]) if way in sets else OWN
        left, right = st.columns([3, 5], gap="medium")
    with left.container(gap="xsmall"):
        tools, results = (
            _draw_wording(sets[way], condition, model) if way in sets else write_your_own()
        )
    with right.container(gap="xxsmall"):
        draw_bars(results, condition, len(tools))
        if results.cells:
            with quiet_row(KEY), how_measured(results, "", t("exercise.how")):
                if way in sets:
                    whole_set_button(sets[way], KEY)
                    model_switch(first, model)


def recorded_sets() -> dict[str, Exercise]:
    """By the way in which the learner changes the descriptions. A course need give no wordings."""
    language, sets = visitor().language, {}
    if has_material_for("builder", course()):
        sets["clauses"] = exercise.builder(language, course())
    else:
        sets["wordings"] = exercise.vague_and_precise(language, course())
    if has_material_for("overlap", course()):
        sets["rewrites"] = exercise.overlap(language, course())
    return sets


def _choose_condition(way: str, whole: Exercise) -> str:
    if way == "clauses":
        on = [name for name in CLAUSES if switch(t(f"clause.{name}"), f"clause-{name}")]
        return exercise.with_clauses(on)
    in_order = [name for name in (VAGUE, PRECISE, *REWRITES) if name in whole.conditions]
    options = {name: whole.label(name, visitor().language) for name in in_order}
    return either(t("exercise.wordings"), "exercise-wording", options, labelled=False)


def _draw_wording(
    whole: Exercise, condition: str, model: str
) -> tuple[Sequence[ToolSpec], Results]:
    """The descriptions are those that the runs on show really had."""
    alone, live = replace(whole, conditions=(condition,)), visitor().batches.get(whole)
    results = results_on_show(alone, model)
    if live and len(live.results().column(condition)) == len(live.experiment.questions):
        results = Results(replace(alone, questions=live.experiment.questions), live.results().runs)
    had = (cell.runs[0].spec.tools for cell in results.cells.values())
    tools = next(had, whole.tools(condition))
    usual = whole.tools(PRECISE) if condition in REWRITES else tools
    cards = (_tool(tool, is_changed=tool not in usual) for tool in tools)
    draw(tag("div", "described", *cards, tabindex="0"))
    if visitor().batches.get(alone) or not results.cells:
        with button_row():
            live_buttons(alone, "wording", t("pair.live"))
        follow_batch(alone)
    return tools, results


def _tool(tool: ToolSpec, *, is_changed: bool) -> Html:
    behind = tag("span", "aside", reading_label(course().source_of(tool)))
    description = tag("p", "body", tag("mark" if is_changed else "span", "", tool.description))
    return tag("div", "setup", tag("code", "", tool.name), " ", behind, description)
