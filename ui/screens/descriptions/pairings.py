"""Tool descriptions: the same sources under other names and descriptions, against chance."""

from collections.abc import Sequence

import streamlit as st

from core.course.current import course
from core.course.wordings import PAIRINGS, as_listed
from core.experiments.claims import descriptions
from core.experiments.results import Results
from core.runs.cards import Card
from ui.lesson.opening import how_the_guess_fared, watch
from ui.lesson.predictions import choices_of, opening_of_lesson, winner
from ui.lesson.recorded_sets import comparable
from ui.run.compact import story, tool_lines
from ui.run.picture.of_the_tools import draw_what_the_model_sees
from ui.session.visitor import t, visitor
from ui.widgets.charts import bar, count_of, labels, table
from ui.widgets.html import Html, tag

LESSON = "descriptions"


def draw_both_toolboxes() -> None:
    """The pair, each as the model sees it."""
    pair = descriptions.vague_and_precise(visitor().language, course())
    sides = zip(st.columns(2), "AB", labels(pair), pair.conditions, strict=True)
    for column, letter, name, condition in sides:
        with column:
            draw_what_the_model_sees(f"{letter}. {name}", pair.tools(condition), f"tools-{letter}")


def watch_the_pair() -> None:
    opening = opening_of_lesson(LESSON)
    pair = descriptions.vague_and_precise(visitor().language, course())
    about_the_set = how_the_guess_fared(LESSON, winner(opening.results), choices_of(LESSON))
    if (shared := comparable(opening.results)).cells:
        about_the_set.append(chart_against_chance(shared))
    notes = [tool_lines(pair.tools(condition)) for condition in pair.conditions]
    watch(opening, LESSON, about_the_set, notes=notes, tell=_first_step, roomy=True)


def chart_against_chance(results: Results) -> Html:
    """A line across the bars marks what picking a tool blindly would score."""
    material = results.experiment.course
    chance, scores = 1 / len(material.names), results.scores()
    names = labels(results.experiment)
    if len(scores) == len(PAIRINGS):  # They share one order, which their labels need not say.
        pairing_of = {as_listed(pairing, material): pairing for pairing in PAIRINGS}
        names = [t(f"condition.{pairing_of[score.name]}") for score in scores]
    rows = [
        (name, bar(score.correct / (score.n or 1), "is-right"), count_of(score))
        for name, score in zip(names, scores, strict=True)
    ]
    mark = tag("span", "chance", t("descriptions.chance", n=round(chance * scores[0].n)))
    chart = table("bars counts", (t("descriptions.counted"), mark, ""), rows)
    return tag("div", "against-chance", chart, style=f"--chance:{chance:.1%}")


def _first_step(cards: Sequence[Card]) -> Html:
    """What the model ran on with after its step has no part in its choice."""
    return story([card for card in cards if card.kind != "invented"])
