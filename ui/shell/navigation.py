"""Where the visitor is, and the ways on from there. The curriculum decides both."""

from functools import partial

import streamlit as st

from core.base.paths import ROOT
from core.course.curriculum import Lesson, Place, lessons, place_after
from ui.session.classwork import note_visit
from ui.session.role import may
from ui.session.transient import Transient
from ui.session.visitor import t, visitor, visitors
from ui.shell.progress import note_move

PAGES = {page: ROOT / "pages" / f"{page}.py" for page in lessons()}
LAST_SCREENS = Transient("last-screens", dict[str, str], "rehearsal")  # by lesson
MADE_PAGES = Transient("pages", dict[tuple[str, str], st.Page], "tab")  # Making one is slow.
HERE: Transient[tuple[Lesson, str] | None] = Transient("here", lambda: None, "tab")


def open_lessons() -> list[Lesson]:
    """Those that this visitor may open."""
    return [row for row in lessons().values() if row.section != "teach" or may("teach")]


def open_page() -> st.Page:
    """The one that the URL asks for. One that is not listed here cannot be opened at all."""
    made, language, listed = MADE_PAGES.get(), visitor().language, open_lessons()
    for lesson in listed:
        if (lesson.page, language) not in made:
            title, url = t(f"page.{lesson.page}"), lesson.url or None
            page = st.Page(PAGES[lesson.page], title=title, url_path=url, default=not url)
            made[lesson.page, language] = page
    page = st.navigation([made[lesson.page, language] for lesson in listed], position="hidden")
    _arrive(page.url_path)
    return page


def _arrive(url: str) -> None:
    """The URL alone says which screen is on show, so that the browser's Back returns to it."""
    lesson, screen = next(row for row in lessons().values() if row.url == url), ""
    if lesson.screens:
        screen = lesson.place_named(st.query_params.get("screen", "")).screen
        LAST_SCREENS.get()[lesson.page] = screen
    before, screen_before = HERE.get() or (lesson, screen)
    if (before, screen_before) != (lesson, screen):
        note_move(Place(before.page, screen_before), Place(lesson.page, screen))
    HERE.set((lesson, screen))
    visitors.see(visitor().id, visitor)
    note_visit(Place(lesson.page, screen))


def here() -> tuple[Lesson, str]:
    """The lesson and the screen on show."""
    place = HERE.get()
    assert place
    return place


def show_screen(screen: str) -> None:
    st.query_params["screen"] = screen


def place_name(place: Place) -> str:
    page = t(f"page.{place.page}")
    return f"{page} · {t(f'screen.{place.screen}')}" if place.screen else page


def go_to(place: Place) -> None:
    query = {"screen": place.screen} if place.screen else {}
    st.switch_page(PAGES[place.page], query_params=query)


def back_button(place: Place, label: str) -> None:
    if st.button(label, "back-to-lesson", type="primary", icon=":material/arrow_back:"):
        go_to(place)


def next_button(*, main: bool = True) -> None:
    """Along the route. A projector has its own, which follows the teaching plan."""
    lesson, screen = here()
    if visitor().projector or screen == "predict":  # There, the guesses are the buttons.
        return
    place = place_after(Place(lesson.page, screen), open_lessons())
    button = partial(
        st.button,
        type="primary" if main else "secondary",
        icon=":material/arrow_forward:",
        icon_position="right",
    )
    if place.page == lesson.page:
        label = t("screen.next", name=t(f"screen.{place.screen}"))
        button(label, "next-screen", on_click=show_screen, args=(place.screen,))
    elif button(t("screen.next", name=t(f"page.{place.page}")), "next-page"):
        go_to(place)
