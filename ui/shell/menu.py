"""The lab's name, the menu of lessons, and the line that shows how far along the route one is."""

from collections import defaultdict

import streamlit as st

from core.course.current import course
from core.course.curriculum import Lesson, Place, route
from ui.session.transient import Transient
from ui.session.visitor import t, visitor
from ui.shell.navigation import LAST_SCREENS, here, open_lessons
from ui.shell.progress import has_finished, is_done
from ui.widgets.html import Html, draw, tag

NAME = "Agentic RAG Lab"
MARK = "app/static/mark.svg"
MADE = Transient("menu", dict[object, tuple[Html, Html]], "tab")


def draw_menu() -> None:
    """With the top line. Most clicks stay on their screen, and so change neither."""
    me = visitor()
    state = (here()[0].page, here()[1], me.language, course(), len(me.kept("route")))
    if state not in MADE.get():
        MADE.set({state: (_top_line(), _menu())})
    top_line, menu = MADE.get()[state]
    draw(top_line)
    with st.sidebar:
        draw(menu)


def _menu() -> Html:
    """One element, since a widget for each link would take a quarter of every click's time."""
    on_show, sections = here()[0], defaultdict(list)
    for lesson in open_lessons():
        sections[lesson.section].append(_link(lesson, on_show))
    parts = {
        name: tag("div", "", tag("p", "section", t(f"section.{name}")), *links)
        for name, links in sections.items()
    }
    on_route, is_open = parts.pop("route"), "" if on_show.section == "route" else "open"
    deeper = tag(
        "details", "", tag("summary", "", t("route.deeper")), *parts.values(), open=is_open
    )
    return tag("nav", "menu", _brand(), on_route, deeper)


def _top_line() -> Html:
    lesson, screen = here()
    place = Place(lesson.page, screen)
    marks = [
        tag("i", "here" if stop == place else "done" if is_done(stop) else "") for stop in route()
    ]
    where = t("route.deeper")
    if place in route():
        where = t("route.where", number=route().index(place) + 1, screens=len(route()))
    stops = tag("span", "stops", *marks, aria_hidden="true")
    return tag("div", "top-line", _brand(), stops, tag("span", "", where))


def _brand() -> Html:
    return tag("span", "brand", Html(f'<img src="{MARK}" alt="">'), NAME)


def _link(lesson: Lesson, on_show: Lesson) -> Html:
    """It returns to the screen last seen. page.js follows it without loading the app again."""
    screen = LAST_SCREENS.get().get(lesson.page)
    address = f"./{lesson.url}?screen={screen}" if screen else f"./{lesson.url}"
    done = [" ", tag("em", "", t("route.done"))] if has_finished(lesson) else []
    name, current = t(f"page.{lesson.page}"), "page" if lesson.page == on_show.page else ""
    return tag(
        "a", "icon done" if done else "icon", name, *done, href=address, aria_current=current
    )
