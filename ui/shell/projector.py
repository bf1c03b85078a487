"""Projector mode's foot line, and the buttons that its keys press. projector.js has the keys."""

import time
from pathlib import Path
from uuid import uuid4

import streamlit as st

from core.classroom.database import ClassValues
from core.classroom.room import current_room
from core.course.curriculum import Place, projector_path
from ui.session.role import may
from ui.session.transient import Transient, forget_rehearsal
from ui.session.visitor import t, visitor
from ui.shell.navigation import go_to, here, show_screen
from ui.widgets.html import draw, tag

SCRIPT = Path(__file__).with_name("projector.js").read_text(encoding="utf-8")
PLAN = Transient("teaching-plan", str)  # the one that the keys follow
STAGE = ClassValues("stage")  # where the projector is, for the instructor's other windows
NOTES, REPORT = Place("instructor", "notes"), Place("instructor", "report")


class CurtainError(Exception):
    """Ends a page at a result that is still hidden. st.stop() would also drop the keys."""


def is_projected() -> bool:
    """The notes are for the instructor's second window, even while the first is projected."""
    lesson, screen = here()
    return visitor().projector and Place(lesson.page, screen) != NOTES


def begin_plan(plan: str) -> None:
    hide_results()
    PLAN.set(plan)
    STAGE.update(plan=plan, began=time.time())
    visitor().projector = True


def hide_results() -> None:
    """Undoes a rehearsal, on the projector and for the students. Typed work and runs stay."""
    forget_rehearsal()
    if may("teach") and (room := current_room()):
        room.hide()


def draw_clicker() -> None:
    me, (lesson, screen) = visitor(), here()
    place = Place(lesson.page, screen)
    passed_by = {NOTES} if current_room() else {NOTES, REPORT} - {place}
    path = [each for each in projector_path(place, PLAN.get()) if each not in passed_by]
    if may("teach") and STAGE.get("place") != [*place]:
        STAGE["place"] = place
    at = path.index(place)
    with st.container(key="clicker", horizontal=True, vertical_alignment="center"):
        st.button(
            t("sidebar.leave_projector"),
            type="tertiary",
            on_click=lambda: setattr(me, "projector", False),
        )
        st.button(t("projector.hide"), type="tertiary", on_click=hide_results)
        st.components.v2.component("clicker", js=SCRIPT, isolate_styles=False)(key="keys")
        if at:
            _button_to(path[at - 1], "previous")
        if at + 1 < len(path):
            _button_to(path[at + 1], "next")
        # It comes last and is new each time, which tells the keys that the page is drawn.
        where = t("projector.where", number=at + 1, screens=len(path))
        draw(tag("span", "where", where, data_drawing=uuid4().hex, data_place="/".join(place)))


def _button_to(place: Place, way: str) -> None:
    """Under one key, the press that opened a page's last screen would also leave that page."""
    if place.page == here()[0].page:
        label = t("screen.next", name=t(f"screen.{place.screen}"))
        st.button(label, f"{way}-screen", on_click=show_screen, args=(place.screen,))
    elif st.button(t("screen.next", name=t(f"page.{place.page}")), f"{way}-page"):
        go_to(place)
