"""Instructor: run the room, and the work that a student handed in."""

from functools import partial

import streamlit as st

from core.base.messages import LabError
from core.base.texts import LANGUAGES, language_of
from core.classroom import ledger
from core.classroom.room import Room, current_room
from core.classroom.student_work import HandedIn
from core.course.current import course
from core.course.curriculum import lessons
from core.running.specs import new_spec
from ui.lesson.tally import POLL_SECONDS, follow_tally
from ui.run.launching import launch, without_downloads
from ui.screens.descriptions.own_words import take_as_own
from ui.session.role import require
from ui.session.visitor import say, t, visitor
from ui.shell.navigation import PAGES
from ui.shell.sidebar import chosen_settings, current_settings
from ui.widgets.fields import bound
from ui.widgets.html import Html, alert, draw, tag
from ui.widgets.polling import keep_drawing


def room_or_advice() -> Room | None:
    require("teach")
    if not (room := current_room()):
        alert("note", t("instructor.no_class"))
        st.code("python run.py serve --classroom", "bash")
    return room


def run_the_room() -> None:
    if not (room := room_or_advice()):
        return
    joining, state = st.columns([2, 3], gap="medium")
    with joining:
        draw(_how_to_join(room))
    with state.container(gap="xsmall"):
        keep_drawing(_load(room), lambda: _load(room), draw, moving=True, poll_seconds=POLL_SECONDS)
        _room_switch(room, "paused", t("instructor.pause"), room.line.paused)
        if chosen_settings().provider == "builtin":
            _room_switch(room, "builtin_is_open", t("instructor.open"), room.builtin_is_open)
        _room_switch(room, "holds_results", t("instructor.hold"), room.holds_results)
        if room.holds_results:
            _reveal_buttons(room)
        draw(tag("h2", "", t("instructor.predictions")))
        follow_tally(room)


def _how_to_join(room: Room) -> Html:
    import segno

    link = room.join_links()[0]
    picture = segno.make_qr(link).svg_data_uri(scale=8, light="white")
    image = tag("img", "", src=picture, alt=t("instructor.qr"))
    return tag("div", "join", image, tag("p", "score", room.codes.student), tag("p", "", link))


def _load(room: Room) -> Html:
    tokens = {"spent": f"{ledger.spent().whole_class:,}", "cap": f"{room.caps.whole_class:,}"}
    fault = room.last_fault and t("instructor.fault", cause=say(room.last_fault))
    return tag(
        "div",
        "",
        tag("p", "alert problem", fault) if fault else "",
        tag(
            "p", "lead", t("instructor.queue", running=room.line.running, waiting=room.line.waiting)
        ),
        tag("p", "lead", t("instructor.tokens", each=f"{room.caps.visitor:,}", **tokens)),
    )


def run_handed_in(work: HandedIn) -> None:
    require("teach")
    me = visitor()
    if work.question:
        try:
            language = language_of(work.question)
            settings = without_downloads(current_settings(), language)
            launch(new_spec(work.question, settings, tools=course().tools(language)), settings)
        except LabError as error:
            alert("problem", say(error.message))
            return
    # They are scored in the language of the documents that they describe.
    for language in (me.language, *LANGUAGES):
        sources = course().edition(language).sources.values()
        if work.tools[0].document in [source.document for source in sources]:
            me.language = language
            break
    st.switch_page(PAGES["descriptions"], query_params=take_as_own(work.tools))


def _room_switch(room: Room, name: str, label: str, is_on: bool) -> None:
    st.toggle(label, **bound(name, is_on, partial(room.switch, name)))


def _reveal_buttons(room: Room) -> None:
    """The projector's own Reveal button does the same."""
    titles = {
        lesson.page: t(f"page.{lesson.page}")
        for lesson in lessons().values()
        if lesson.results or lesson.page == "break_it"
    }
    key = f"revealed-{visitor().language}"
    revealed = [name for name in titles if not room.hides(name)]
    st.pills(
        t("instructor.revealed"),
        list(titles),
        selection_mode="multi",
        format_func=titles.__getitem__,
        **bound(key, revealed, room.reveal_only),
    )
