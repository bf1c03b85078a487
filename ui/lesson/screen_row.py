"""The top of a lesson: its title, and the row of its screens."""

import streamlit as st

from core.course.curriculum import Lesson
from ui.lesson.predictions import prediction_name
from ui.lesson.tally import REVEALED, offer_reveal, wait_for_the_reveal
from ui.session.visitor import t, visitor
from ui.shell.navigation import here, show_screen
from ui.shell.projector import CurtainError
from ui.widgets.fields import choice_row
from ui.widgets.html import draw, tag


def choose_screen() -> str:
    """Draws the title and the row, and returns the screen that the page should draw."""
    lesson, screen = here()
    st.title(t(f"{lesson.page}.title"), anchor=False)
    if lesson.section == "teach":
        with st.container(key="by-mouse-screens"):  # No key leads to the notes.
            _draw_row(lesson, screen)
    elif not visitor().projector:  # Else the keys replace the row.
        _draw_row(lesson, screen)
    elif screen in lesson.results and (lesson.page, screen) not in REVEALED.get():
        draw(tag("h2", "ask", t(f"screen.{screen}")), tag("p", "lead", t("screen.hidden")))
        is_first = screen == lesson.results[0]
        offer_reveal(lesson.page, screen, prediction_name(lesson.page) if is_first else "")
        raise CurtainError
    if screen in lesson.results:
        wait_for_the_reveal(lesson.page, prediction_name(lesson.page))
    return screen


def _draw_row(lesson: Lesson, screen: str) -> None:
    numbered = enumerate(lesson.screens, start=1)
    names = {name: f"{number}. {t(f'screen.{name}')}" for number, name in numbered}
    key = f"screen-{lesson.page}-{visitor().language}"
    choice_row(t("screen.label"), key, names, screen, show_screen)
