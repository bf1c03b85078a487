"""The chapter in four sentences, and how the learner's predictions fared."""

from typing import Literal

import streamlit as st

from core.course.curriculum import Lesson, route
from ui.lesson.predictions import guess_label, prediction, prediction_name
from ui.session.visitor import student_room, t
from ui.shell.navigation import PAGES, open_lessons
from ui.widgets.html import draw, tag

Standing = Literal["right", "wrong", "undecided", "hidden", "skipped"]
WAYS_ON = {"write_the_agent": "code", "be_the_agent": "psychology", "documents": "upload_file"}
TAKEAWAYS = ("react", "cot", "rag", "care")


def draw_takeaways() -> None:
    cards = (
        tag(
            "li", "setup", tag("b", "", t(f"summary.{name}")), tag("p", "", t(f"summary.{name}_is"))
        )
        for name in TAKEAWAYS
    )
    draw(tag("ol", "takeaways", *cards))


def draw_predictions() -> None:
    on_route = {place.page for place in route()}
    lessons = [row for row in open_lessons() if row.page in on_route and row.compares]
    standings = [_standing(lesson.page) for lesson in lessons]
    right, wrong = standings.count("right"), standings.count("wrong")
    score = t("summary.score", right=right, n=right + wrong) if right or wrong else ""
    draw(tag("h2", "", score or t("summary.no_score")))
    for column, lesson, standing in zip(st.columns(len(lessons)), lessons, standings, strict=True):
        with column.container(key=f"prediction-{standing}-{lesson.page}", height="stretch"):
            _draw_prediction(lesson, standing)


def draw_ways_on() -> None:
    draw(tag("h2", "", t("route.deeper")))
    with st.container(horizontal=True, key="ways-on"):
        for page, icon in WAYS_ON.items():
            label = t(f"summary.{page}")
            st.page_link(PAGES[page], label=label, icon=f":material/{icon}:", width="stretch")


def _standing(lesson: str) -> Standing:
    made, room = prediction(lesson), student_room()
    if not made.guess:
        return "skipped"
    if room and room.hides(lesson):
        return "hidden"
    if not made.happened:
        return "undecided"
    return "right" if made.guess == made.happened else "wrong"


def _draw_prediction(lesson: Lesson, standing: Standing) -> None:
    """A result shows only after its prediction, so that a skipped lesson is not spoilt."""
    name, made = prediction_name(lesson.page), prediction(lesson.page)
    title = tag("h2", "", t(f"page.{lesson.page}"))
    parts = [title, tag("p", "standing icon", t(f"summary.{standing}"))]
    if made.guess:
        parts.append(tag("p", "", t("summary.yours", guess=guess_label(name, made.guess))))
    if standing == "wrong":
        parts.append(tag("p", "", t("summary.result", result=guess_label(name, made.happened))))
    draw(tag("div", "prediction", *parts))
    if standing in ("skipped", "wrong", "undecided"):
        screen = "predict" if standing == "skipped" else lesson.results[0]
        label = t("summary.predict" if standing == "skipped" else "summary.look_again")
        icon = ":material/arrow_forward:"
        st.page_link(PAGES[lesson.page], label=label, icon=icon, query_params={"screen": screen})
