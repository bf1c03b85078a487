"""Instructor: run the room, and the work that a student handed in."""

from functools import partial

import streamlit as st

from core.base.texts import LANGUAGES, Language, language_of
from core.classroom import ledger
from core.classroom.room import Room, current_room
from core.classroom.student_work import HandedIn
from core.course.current import course
from core.course.curriculum import lessons
from core.experiments.claims.break_it import SWITCHES, Fault
from core.running.specs import new_spec
from ui.lesson.tally import POLL_SECONDS, follow_tally
from ui.run.launching import launch, live_settings
from ui.screens.descriptions.own_words import take_as_own
from ui.session.role import require
from ui.session.visitor import say, t, visitor
from ui.shell.navigation import PAGES
from ui.shell.sidebar import chosen_settings
from ui.widgets.fields import bound
from ui.widgets.html import Html, alert, draw, problems_shown, tag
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
        _room_switch(room, "paused", t("instructor.pause"), room.queue.paused)
        if chosen_settings().provider == "builtin":
            _room_switch(room, "builtin_is_open", t("instructor.open"), room.builtin_is_open)
        _room_switch(room, "holds_results", t("instructor.hold"), room.holds_results)
        if room.holds_results:
            _reveal_buttons(room)
        draw(tag("h2", "", t("instructor.predictions")))
        follow_tally(room)


def qr_code(link: str, about: str) -> Html:
    import segno

    return tag("img", "", src=segno.make_qr(link).svg_data_uri(scale=8, light="white"), alt=about)


def _how_to_join(room: Room) -> Html:
    image = qr_code(link := room.join_links()[0], t("instructor.qr"))
    return tag("div", "join", image, tag("p", "score", room.codes.student), tag("p", "", link))


def _load(room: Room) -> Html:
    tokens = {"spent": f"{ledger.spent().whole_class:,}", "cap": f"{room.caps.whole_class:,}"}
    fault = room.last_fault and t("instructor.fault", cause=say(room.last_fault))
    return tag(
        "div",
        "",
        tag("p", "alert problem", fault) if fault else "",
        tag("p", "lead", t("instructor.queue", **room.queue.counts())),
        tag("p", "lead", t("instructor.tokens", each=f"{room.caps.visitor:,}", **tokens)),
    )


def run_handed_in(work: HandedIn) -> None:
    require("teach")
    me = visitor()
    if work.question:
        with problems_shown():
            language = language_of(work.question)
            settings = live_settings(language)
            launch(new_spec(work.question, settings, tools=course().tools(language)), settings)
    elif written_in := _language_of_tools(work):
        me.language = written_in
        st.switch_page(PAGES["descriptions"], query_params=take_as_own(work.tools))
    else:
        alert("note", t("instructor.other_tools"))


def _language_of_tools(work: HandedIn) -> Language | None:
    """That of the documents which they describe. None if the course has those no longer."""
    for language in (visitor().language, *LANGUAGES):
        documents = [source.document for source in course().edition(language).sources.values()]
        if all(tool.document in documents for tool in work.tools):
            return language
    return None


def _room_switch(room: Room, name: str, label: str, is_on: bool) -> None:
    st.toggle(label, **bound(name, is_on, partial(room.switch, name)))


def _reveal_buttons(room: Room) -> None:
    """The projector's own Reveal button does the same."""
    titles = {row.page: t(f"page.{row.page}") for row in lessons().values() if row.results}
    _reveal_row(room, "lessons", t("instructor.revealed"), titles)
    language = visitor().language
    titles = {f"break_it-{name}": Fault.table[name].label(language) for name in SWITCHES}
    with st.popover(t("instructor.revealed_switches")):
        _reveal_row(room, "switches", t("instructor.revealed"), titles)


def _reveal_row(room: Room, name: str, label: str, titles: dict[str, str]) -> None:
    revealed = {result for result in titles if not room.hides(result)}

    def change(chosen: list[str]) -> None:
        """Only what was clicked, since the projector may have revealed more meanwhile."""
        room.hide(revealed.difference(chosen))
        for result in set(chosen) - revealed:
            room.reveal(result)

    kept = bound(f"revealed-{name}-{visitor().language}", sorted(revealed), change)
    st.pills(label, list(titles), selection_mode="multi", format_func=titles.__getitem__, **kept)
