"""The menu of pages, and the Next button that each page and screen ends with."""

from collections.abc import Callable

import streamlit as st

from core.base.paths import ROOT
from core.course.curriculum import lessons
from ui.session.visitor import student_room, t

PAGES = {page: ROOT / "pages" / f"{page}.py" for page in lessons()}


def menu() -> dict[str, list[st.Page]]:
    sections: dict[str, list[st.Page]] = {}
    for lesson in lessons().values():
        if lesson.section == "teach" and student_room():  # An unlisted page cannot be opened.
            continue
        page = st.Page(
            PAGES[lesson.page],
            title=t(f"page.{lesson.page}"),
            url_path=lesson.url or None,
            default=not lesson.url,
        )
        sections.setdefault(lesson.section and t(f"page.{lesson.section}"), []).append(page)
    return sections


def forward(
    name: str, key: str, on_click: Callable[[], None] | None = None, *, main: bool = True
) -> bool:
    return st.button(
        t("screen.next", name=name),
        key,
        type="primary" if main else "secondary",
        icon=":material/arrow_forward:",
        icon_position="right",
        on_click=on_click,
    )


def next_page(page: str, *, main: bool = True) -> None:
    if forward(t(f"page.{page}"), "next-page", main=main):
        st.switch_page(PAGES[page])
