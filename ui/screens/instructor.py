"""The Instructor page's screens."""

from collections.abc import Callable

import streamlit as st

from core.base.background_task import Task
from core.base.messages import LabError, Progress
from core.base.pinned_models import downloads
from core.base.texts import language_of
from core.classroom import ledger, setup_check
from core.classroom.room import HandedIn, Room, current_room
from core.course.recordings import own_recordings
from core.course.samples import NEWS, source_of
from core.experiments import recorder
from core.models.settings import Settings
from core.running.specs import new_spec
from ui.lesson.tally import POLL_SECONDS, follow_tally
from ui.lesson.tool_choice import tool_lines
from ui.run.launching import launch, without_downloads
from ui.session.visitor import say, t, visitor
from ui.shell.navigation import PAGES
from ui.shell.sidebar import chosen_settings, current_settings
from ui.widgets.fields import one_of
from ui.widgets.html import Html, alert, draw, tag
from ui.widgets.polling import keep_drawing
from ui.widgets.status import follow_task

# Minutes and the page. Each page's line is in teach.toml.
PLANS = {
    50: {"start": 5, "trace": 10, "cot": 7, "descriptions": 14, "be_the_agent": 9, "review": 5},
    90: {
        **{"start": 5, "trace": 10, "cot": 8, "descriptions": 17, "temperature": 7, "plain": 8},
        **{"be_the_agent": 10, "break_it": 10, "tool_calling": 8, "review": 7},
    },
}
LEVELS = {True: "good", None: "note", False: "problem"}
MOST_HANDED_IN = 10  # on one page


def before_class() -> None:
    settings = current_settings()
    draw(tag("p", "", t("teach.about_check")))
    with st.container(horizontal=True, gap="xsmall"):
        _chore_button(t("teach.check"), lambda _: list(setup_check.examine(settings)))
        _chore_button(t("teach.prepare"), lambda progress: _prepare(settings, progress))
    if chore := _finished_chore():
        for finding in chore.result or ():
            alert(LEVELS[finding.good], say(finding.message))


def in_class() -> None:
    if not (room := current_room()):
        alert("note", t("teach.no_class"))
        st.code("python run.py serve --classroom", "bash")
        return
    joining, state = st.columns([2, 3], gap="medium")
    with joining:
        draw(_how_to_join(room))
    with state.container(gap="xsmall"):
        keep_drawing(_load(room), lambda: _load(room), draw, moving=True, poll_seconds=POLL_SECONDS)
        _room_switch(t("teach.pause"), "paused", room.line.paused, room.line.pause)
        if chosen_settings().provider == "builtin":
            name = "builtin_is_open"
            _room_switch(
                t("teach.open"), name, room.builtin_is_open, lambda on: setattr(room, name, on)
            )
        draw(tag("h2", "", t("teach.predictions")))
        follow_tally(room)


def handed_in() -> None:
    room = current_room()
    works = list(room.handed_in.values()) if room else []
    with st.container(horizontal=True, vertical_alignment="center"):
        draw(tag("p", "", t("teach.handed_in", count=len(works))))
        st.button(t("teach.refresh"), icon=":material/refresh:")
    first = 1
    if len(works) > MOST_HANDED_IN:
        first = st.number_input(t("teach.from"), 1, len(works), step=MOST_HANDED_IN)
    for number, work in list(enumerate(works))[first - 1 :][:MOST_HANDED_IN]:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            draw(tag("p", "body", work.question or tool_lines(work.tools)))
            # A student may replace their work between this drawing and the click.
            if st.button(t("teach.run"), f"handed-{number}-{hash(work)}"):
                _run(work)


def lesson_plan() -> None:
    for column, (minutes, plan) in zip(st.columns(2, gap="large"), PLANS.items(), strict=True):
        with column.container(gap="xxsmall"):
            draw(tag("h2", "", t("teach.minutes", minutes=minutes)))
            for page, length in plan.items():
                with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                    st.page_link(
                        PAGES[page], label=f"{length}\u2032 {t(f'page.{page}')}", width=170
                    )
                    draw(tag("p", "aside", t(f"plan.{page}")))


def record() -> None:
    settings, language = current_settings(), visitor().language
    draw(tag("p", "", t("teach.about_record", model=settings.model_spec.name)))
    scenes = {scene: scene for scene in recorder.SCENES if scene != "start"}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        scene = one_of(t("teach.scene"), "scene", scenes)

        def work(progress: Progress) -> None:
            recorder.record_scene(scene, language, settings, own_recordings(), progress)

        _chore_button(t("teach.record"), work)
    if (chore := _finished_chore()) and chore.result is None and not chore.cancelled:
        alert("good", t("teach.recorded"))


def _prepare(settings: Settings, progress: Progress) -> list[setup_check.Finding]:
    downloads.by_instructor.set(True)
    setup_check.prepare(settings, progress)
    return list(setup_check.examine(settings))


def _chore_button(label: str, work: Callable[[Progress], object]) -> None:
    me = visitor()
    busy = bool(me.chore and me.chore.running)
    st.button(label, on_click=lambda: setattr(me, "chore", Task(work)), disabled=busy)


def _finished_chore() -> Task[list[setup_check.Finding]] | None:
    chore = visitor().chore
    if chore and chore.running:
        st.button(t("control.stop"), on_click=chore.cancel)
        follow_task(chore)
    elif chore and chore.problem:
        alert("problem", say(chore.problem))
    else:
        return chore
    return None


def _how_to_join(room: Room) -> Html:
    import segno

    link = room.join_links()[0]
    picture = segno.make_qr(link).svg_data_uri(scale=8, light="white")
    image = tag("img", "", src=picture, alt=t("teach.qr"))
    return tag("div", "join", image, tag("p", "score", room.codes.student), tag("p", "", link))


def _load(room: Room) -> Html:
    tokens = {"spent": f"{ledger.spent().whole_class:,}", "cap": f"{room.caps.whole_class:,}"}
    return tag(
        "div",
        "",
        tag("p", "lead", t("teach.queue", running=room.line.running, waiting=room.line.waiting)),
        tag("p", "lead", t("teach.tokens", each=f"{room.caps.visitor:,}", **tokens)),
    )


def _room_switch(label: str, key: str, is_on: bool, change: Callable[[bool], None]) -> None:
    st.session_state[key] = is_on
    st.toggle(label, key=key, on_change=lambda: change(st.session_state[key]))


def _run(work: HandedIn) -> None:
    me = visitor()
    if work.question:
        try:
            settings = without_downloads(current_settings(), language_of(work.question))
            launch(new_spec(work.question, settings), settings)
        except LabError as error:
            alert("problem", say(error.message))
            return
    me.fields["own-news"] = any(source_of(tool) == NEWS for tool in work.tools)
    for tool in work.tools:
        me.fields[f"name-{source_of(tool)}-{me.language}"] = tool.name
        me.fields[f"description-{source_of(tool)}-{me.language}"] = tool.description
    st.switch_page(PAGES["descriptions"], query_params={"screen": "own"})
