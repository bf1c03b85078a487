"""The lab's name, the menu of lessons, and the line that shows how far along the route one is."""

from collections.abc import Sequence
from itertools import groupby

import streamlit as st

from core.course.curriculum import Lesson, Place, route
from ui.session.visitor import t
from ui.shell.navigation import LAST_SCREENS, here, open_lessons, query_for
from ui.shell.progress import has_finished, is_done
from ui.widgets.html import Html, draw, tag

NAME = "Agentic RAG Lab"
MARK = "app/static/mark.svg"


def draw_menu(pages: dict[str, st.Page]) -> None:
    on_route = [lesson for lesson in open_lessons() if lesson.section == "route"]
    others = [lesson for lesson in open_lessons() if lesson not in on_route]
    with st.container(key="menu", gap=None):
        draw(_brand())
        _draw_section("route", on_route, pages)
        is_deeper = here()[0] in others
        title, key = t("route.deeper"), f"deeper-{is_deeper}"
        fold = st.expander(title, is_deeper, key=key, type="compact", on_change="rerun")
        if fold.open:  # Its links would take a good part of every click's time.
            with fold:
                for section, group in groupby(others, key=lambda lesson: lesson.section):
                    _draw_section(section, list(group), pages)


def draw_top_line() -> None:
    lesson, screen = here()
    place = Place(lesson.page, screen)
    marks = [
        tag("i", "here" if stop == place else "done" if is_done(stop) else "") for stop in route()
    ]
    where = t("route.deeper")
    if place in route():
        where = t("route.where", number=route().index(place) + 1, screens=len(route()))
    stops = tag("span", "stops", *marks, aria_hidden="true")
    draw(tag("div", "top-line", _brand(), stops, tag("span", "", where)))


def _brand() -> Html:
    return tag("span", "brand", Html(f'<img src="{MARK}" alt="">'), NAME)


def _draw_section(section: str, lessons: Sequence[Lesson], pages: dict[str, st.Page]) -> None:
    draw(tag("p", "section", t(f"section.{section}")))
    on_show = here()[0].page
    for lesson in lessons:
        label, icon = t(f"page.{lesson.page}"), "radio_button_unchecked"
        if has_finished(lesson):
            label, icon = f"{label} *{t('route.done')}*", "check_circle"
        if lesson.page == on_show:
            icon = "radio_button_checked"
        st.page_link(
            pages[lesson.page],
            label=label,
            icon=f":material/{icon}:",
            width="stretch",
            query_params=query_for(LAST_SCREENS.get().get(lesson.page, "")),
        )
