"""Instructor: notes that follow the projector in a second window, and the same notes on paper."""

import time
from collections.abc import Sequence

import streamlit as st

from core.base.texts import catalogue
from core.classroom.room import addresses, current_room
from core.course.curriculum import Place, lessons, plans
from ui.lesson.tally import POLL_SECONDS
from ui.screens.instructor.expected import expected_at
from ui.screens.instructor.in_class import qr_code
from ui.session.visitor import t, visitor
from ui.shell.navigation import place_name
from ui.shell.projector import STAGE
from ui.widgets.fields import either
from ui.widgets.html import Html, draw, tag
from ui.widgets.polling import keep_drawing

PARTS = ("say", "ask", "answer", "expect", "listen")
SHEET = """<!doctype html><html lang="{language}"><meta charset="utf-8">{title}<style>
body {{ font: 10pt/1.4 sans-serif; margin: 1.5em; word-break: keep-all }} h2 {{ font-size: 1.1em }}
section {{ break-inside: avoid }} p {{ margin: 0.2em 0 }} .columns {{ columns: 2 }}
.blank {{ border-bottom: 1px solid gray; height: 2.6em }} .key {{ break-before: page }}
</style>{body}</html>"""


def teach_from_notes() -> None:
    views = {name: t(f"notes.{name}") for name in ("now", "print")}
    if either(t("notes.view"), "notes-view", views, labelled=False) == "print":
        _offer_sheets()
        return
    keep_drawing(_on_stage(), _on_stage, draw, moving=True, poll_seconds=POLL_SECONDS)
    if room := current_room():
        link = f"{addresses(room.port)[0]}/instructor?screen=notes"
        with st.popover(t("notes.phone")):
            code = qr_code(f"{link}&instructor={room.codes.instructor}", t("notes.phone"))
            draw(tag("div", "join", code, tag("p", "", t("notes.phone_warning"))))


def note_at(place: Place, parts: Sequence[str] = PARTS) -> list[Html]:
    tables = (f"note.{place.page}.{place.screen}", f"note.{place.page}")
    table = next((each for each in tables if f"{each}.say" in catalogue(visitor().language)), None)
    if not table:
        return []
    said = {
        part: " · ".join(expected_at(place)) if part == "expect" else t(f"{table}.{part}")
        for part in parts
    }
    labels = {part: f"{t(f'notes.{part}')}: " if len(parts) > 1 else "" for part in parts}
    return [tag("p", "", tag("b", "", labels[part]), said[part]) for part in parts if said[part]]


def _on_stage() -> Html:
    stage = STAGE.whole()
    page, screen = stage.get("place", ("", ""))
    if page not in lessons():
        return tag("p", "alert note", t("notes.not_begun"))
    place = lessons()[page].place_named(screen)
    note = note_at(place) or [tag("p", "", t("notes.none"))]
    clock = _clock(stage.get("plan", ""), stage.get("began", 0), page)
    return tag(
        "div", "teaching-note", tag("h2", "", place_name(place)), tag("p", "aside", clock), *note
    )


def _clock(plan: str, began: float, page: str) -> str:
    if plan not in plans():
        return ""
    clock, start = t("notes.clock", gone=int((time.time() - began) // 60), plan=plan), 0
    for lesson in plans()[plan]:
        if lesson.page == page:
            return f"{clock} {t('notes.planned', start=start, end=start + lesson.minutes)}"
        start += lesson.minutes
    return clock


def _offer_sheets() -> None:
    draw(tag("p", "", t("notes.about_print")))
    for plan in plans():
        with st.container(horizontal=True, gap="xsmall"):
            for name, key, body in (("notes", "title", _notes), ("worksheet", "worksheet", _work)):
                title = t(f"notes.{key}", plan=plan)
                page = SHEET.format(
                    language=visitor().language,
                    title=tag("title", "", title),
                    body=tag("main", "", tag("h1", "", title), *body(plan)),
                )
                file = f"{name}-{plan}-{visitor().language}.html"
                st.download_button(title, page, file, "text/html", on_click="ignore")


def _notes(plan: str) -> list[Html]:
    sections = [
        tag("section", "", tag("h2", "", place_name(place), minutes), *note_at(place))
        for lesson in plans()[plan]
        for place in lesson.places
        for minutes in [f" ({lesson.minutes}\u2032)" if place == lesson.places[0] else ""]
    ]
    return [tag("div", "columns", *sections)]


def _work(plan: str) -> list[Html]:
    """The questions with room to write, and then their key."""
    places = [place for lesson in plans()[plan] for place in lesson.places]
    questions, key = [], []
    for number, place in enumerate(places, start=1):
        heading = tag("h2", "", f"{number}. {place_name(place)}")
        questions.append(tag("section", "", heading, *note_at(place, ["ask"]), tag("p", "blank")))
        key.append(tag("section", "", heading, *note_at(place, ["answer", "expect"])))
    return [*questions, tag("h1", "key", t("notes.key")), tag("div", "columns", *key)]
