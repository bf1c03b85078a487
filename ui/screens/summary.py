"""What the learner predicted on the route, and what the recorded sets say."""

from typing import Literal

import streamlit as st

from core.course.curriculum import Lesson, route
from ui.lesson.predictions import guess_label, opening_of_lesson, prediction
from ui.lesson.recorded_sets import comparable
from ui.session.visitor import student_room, t
from ui.shell.navigation import PAGES, open_lessons
from ui.widgets.charts import count_chart
from ui.widgets.html import draw, tag

Standing = Literal["right", "wrong", "undecided", "hidden", "skipped"]
WAYS_ON = {"write_the_agent": "code", "be_the_agent": "psychology", "documents": "upload_file"}


def draw_predictions() -> None:
    on_route = {place.page for place in route()}
    lessons = [row for row in open_lessons() if row.page in on_route and row.compares]
    standings = [_standing(lesson.page) for lesson in lessons]
    right, wrong = standings.count("right"), standings.count("wrong")
    score = t("summary.score", right=right, n=right + wrong) if right or wrong else ""
    draw(tag("p", "lead", score or t("summary.no_score")))
    for column, lesson, standing in zip(st.columns(len(lessons)), lessons, standings, strict=True):
        with column.container(key=f"prediction-{standing}-{lesson.page}", height="stretch"):
            _draw_prediction(lesson, standing)


def draw_ways_on() -> None:
    draw(tag("h2", "ask", t("route.deeper")))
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
    name, made = lesson.page, prediction(lesson.page)
    parts = [
        tag("p", "standing icon", t(f"summary.{standing}")),
        tag("h2", "", t(f"page.{lesson.page}")),
        tag("p", "aside", t(f"{name}.predict")),
    ]
    if made.guess:
        parts.append(
            tag("p", "", t("summary.yours"), " ", tag("b", "", guess_label(name, made.guess)))
        )
    shared = comparable(opening_of_lesson(name).results)
    if standing not in ("skipped", "hidden") and shared.cells:
        parts += [count_chart(shared, ""), tag("p", "aside", shared.models)]
    draw(tag("div", "prediction", *parts))
    if standing in ("skipped", "wrong", "undecided"):
        screen = "predict" if standing == "skipped" else lesson.results[0]
        label = t("summary.predict" if standing == "skipped" else "summary.look_again")
        icon = ":material/arrow_forward:"
        st.page_link(PAGES[lesson.page], label=label, icon=icon, query_params={"screen": screen})
