"""Where the visitor is, and the ways on from there. The curriculum decides both."""

import streamlit as st

from core.base.paths import ROOT
from core.course.curriculum import Lesson, lessons
from ui.session.visitor import student_room, t, visitor

PAGES = {page: ROOT / "pages" / f"{page}.py" for page in lessons()}


def open_lessons() -> list[Lesson]:
    """Those that this visitor may open."""
    return [row for row in lessons().values() if row.section != "teach" or not student_room()]


def menu() -> dict[str, list[st.Page]]:
    """A page that is not listed here cannot be opened by its URL either."""
    sections: dict[str, list[st.Page]] = {}
    for lesson in open_lessons():
        page = st.Page(
            PAGES[lesson.page],
            title=t(f"page.{lesson.page}"),
            url_path=lesson.url or None,
            default=not lesson.url,
        )
        sections.setdefault(lesson.section and t(f"page.{lesson.section}"), []).append(page)
    return sections


def arrive(url: str) -> None:
    """Settles which screen is on show. It is kept in the URL, and for the visitor's return."""
    lesson, screen = next(row for row in lessons().values() if row.url == url), ""
    if lesson.screens:
        last_seen, first = visitor().screens, lesson.screens[0]
        wanted = st.query_params.get("screen") or last_seen.get(lesson.page, first)
        screen = last_seen[lesson.page] = wanted if wanted in lesson.screens else first
        if st.query_params.get("screen", first) != screen:
            show_screen(screen)
    st.session_state.here = (lesson, screen)


def here() -> tuple[Lesson, str]:
    """The lesson and the screen on show."""
    lesson, screen = st.session_state.here
    return lesson, screen


def show_screen(screen: str) -> None:
    st.query_params["screen"] = screen


def next_button(*, main: bool = True) -> None:
    """To the next screen, and from the last one to the next lesson."""
    lesson, screen = here()
    if screen == "predict" and not visitor().projector:  # Its guesses are its buttons.
        return
    style = {"icon": ":material/arrow_forward:", "icon_position": "right"}
    style["type"] = "primary" if main else "secondary"
    if screen and screen != lesson.screens[-1]:
        following = lesson.screens[lesson.screens.index(screen) + 1]
        label = t("screen.next", name=t(f"screen.{following}"))
        st.button(label, "next-screen", on_click=show_screen, args=(following,), **style)
        return
    course = open_lessons()
    page = course[(course.index(lesson) + 1) % len(course)].page
    if st.button(t("screen.next", name=t(f"page.{page}")), "next-page", **style):
        st.switch_page(PAGES[page])
