"""The top of a lesson: its title, and the row of its screens."""

import streamlit as st

from core.classroom.room import current_room
from core.course.curriculum import Lesson
from ui.lesson.tally import follow_tally, wait_for_the_reveal
from ui.session.role import may
from ui.session.visitor import t, visitor
from ui.shell.navigation import here, show_screen
from ui.shell.projector import CurtainError
from ui.widgets.html import draw, tag


def choose_screen() -> str:
    """Draws the title and the row, and returns the screen that the page should draw."""
    lesson, screen = here()
    st.title(t(f"{lesson.texts}.title"), anchor=False)
    if visitor().projector and lesson.section != "teach":
        _on_the_projector(lesson, screen)
    else:
        _draw_row(lesson, screen)
    if screen in lesson.results:
        wait_for_the_reveal(lesson.texts)
    return screen


def _draw_row(lesson: Lesson, screen: str) -> None:
    """The main screens come first, numbered. The deeper ones follow, with a plus."""
    main = enumerate((place.screen for place in lesson.main_places), start=1)
    names = {name: f"{number}. {t(f'screen.{name}')}" for number, name in main}
    names |= {name: f":material/add: {t(f'screen.{name}')}" for name in lesson.deeper}
    key = f"screen-{lesson.texts}-{visitor().language}"
    st.session_state[key] = screen
    st.segmented_control(
        t("screen.label"),
        list(names),
        format_func=names.__getitem__,
        key=key,
        required=True,
        label_visibility="collapsed",
        on_change=lambda: show_screen(st.session_state[key]),
    )


def _on_the_projector(lesson: Lesson, screen: str) -> None:
    """The keys replace the row of screens, and a result waits behind the class's guesses."""
    revealed, place = visitor().revealed, (lesson.texts, screen)
    if number := lesson.screens.index(screen):
        before = lesson.screens[number - 1]
        st.button(t("control.back"), "screen-before", on_click=show_screen, args=(before,))
    if screen not in lesson.results or place in revealed:
        return
    draw(tag("h2", "ask", t(f"screen.{screen}")), tag("p", "lead", t("screen.hidden")))
    room = current_room() if may("teach") else None
    if room and screen == lesson.results[0]:
        follow_tally(room, lesson.texts)

    def reveal() -> None:
        revealed.add(place)
        if room:
            room.reveal(lesson.texts)

    st.button(t("screen.reveal"), "reveal", on_click=reveal, type="primary")
    raise CurtainError
