"""Which run the trace page shows: a recording, one of the visitor's own, or a saved file."""

import time
from typing import NamedTuple
from uuid import uuid4

import streamlit as st

from core.base.texts import catalogue
from core.course.current import course
from core.course.questions import Question, questions
from core.runs.live_run import LiveRun, Snapshot
from core.runs.run import MAX_RUN_MEGABYTES, Run, read_run
from core.runs.spec import NO_MODEL
from core.visitors import store
from ui.lesson.measured import measured_on
from ui.lesson.recorded_sets import model_switch
from ui.run.exporting import export_buttons
from ui.run.picture.stage import recorded_on
from ui.run.trace_view import PLAYERS, TraceView
from ui.screens.trace.from_a_set import offer_runs_of_sets
from ui.screens.trace.recordings import as_offered, first_of, runs_on_offer, traced
from ui.session.player import Player
from ui.session.transient import Transient
from ui.session.visitor import t, visitor
from ui.widgets.fields import bound
from ui.widgets.html import draw
from ui.widgets.upload import upload_field

VIEWING = Transient("viewing", str)


class Picked(NamedTuple):
    source: LiveRun | Snapshot
    player: Player
    question: Question | None  # Only a recording has one.


def pick_run() -> Picked | None:
    """The choice is kept in the URL (`?run=`), and for the visitor when the URL has none."""
    me, recordings = visitor(), runs_on_offer(traced())
    labels = {name: _label(name, run) for name, run in recordings.items()}
    own = dict(store.list_runs(me.id))
    if me.live:  # It is not in the store if the disk is full.
        own = {me.live.snapshot.run.id: me.live.snapshot.run.spec.question} | own
    for number, (run_id, question) in enumerate(own.items()):
        labels[run_id] = t("pick.own", number=len(own) - number, question=question[:80])
    if not labels:
        return None

    first = first_of(list(labels))
    wanted = st.query_params.get("run") or VIEWING.get() or first
    # It may be another course's question.
    if wanted not in labels and wanted not in questions(course()):
        st.toast(t("pick.unknown"))
    VIEWING.set(name := wanted if wanted in labels else first)
    if st.query_params.get("run", first) != name:
        st.query_params["run"] = name

    # A new run makes it a new widget, or a late message from the browser could pick the old one.
    key = f"run-{me.language}-{len(labels)}"
    st.selectbox(
        t("pick.label"),
        list(labels),
        format_func=labels.__getitem__,
        label_visibility="collapsed",
        **bound(key, name, _view),
    )
    return _open(name, recordings.get(name))


def origin_of(view: TraceView) -> str:
    run, origin = view.run, "saved"
    if view.question:
        return recorded_on(run)
    if run.spec.model == NO_MODEL:
        origin = "own_code" if run.spec.code else "no_model"
    elif run.is_watched:
        origin = "watched"
    elif isinstance(view.source, LiveRun):
        origin = "ended" if run.ending else "live"
    return t(f"origin.{origin}", model=run.spec.model.name, date=run.started.date())


def about_the_recordings() -> None:
    about = st.popover(t("measured.open"), type="tertiary", key="about-trace", on_change="rerun")
    if about.open:  # Each step of the run draws the page again.
        with about:
            draw(measured_on(results := as_offered(traced())))
            model_switch(results.experiment, results.models, "trace")


def save_and_open(run: Run) -> None:
    with st.popover(t("file.menu"), type="tertiary", icon=":material/save:"):
        name = f"run-{run.started:%Y%m%d-%H%M%S}.json"
        st.download_button(t("file.save"), run.to_json, name, "application/json", on_click="ignore")
        export_buttons([("", run)], "run")
        upload_field(t("file.open"), "saved-run", _import, MAX_RUN_MEGABYTES, ["json"])
        offer_runs_of_sets(_open_a_copy)


def offer_recording(run: Run) -> None:
    failed = run.problem and run.ending in ("provider_error", "budget")
    if failed and (names := list(traced().column("react"))):
        first = first_of(names)
        st.button(t("pick.instead"), icon=":material/movie:", on_click=_view, args=(first,))


def _label(name: str, run: Run) -> str:
    if f"pick.{name}" in catalogue(visitor().language):
        return t(f"pick.{name}")
    return t("pick.recording", question=run.spec.question[:80])


def _open(name: str, recording: Run | None) -> Picked:
    me = visitor()
    source = Snapshot(recording) if recording else me.find(name)
    assert source
    run = source.snapshot.run if isinstance(source, LiveRun) else source.run
    fresh = Player(shown=1 if recording else len(run.events), since=time.monotonic())
    player = PLAYERS.get().setdefault(name, fresh)  # Both languages share it.
    card = st.query_params.pop("card", "")
    if card.isdecimal():
        player.go_to(run, int(card[:6]))
    return Picked(source, player, questions(course())[name] if recording else None)


def _view(name: str) -> None:
    st.query_params["run"] = name


def _import(file: str, data: bytes) -> None:
    _open_a_copy(read_run(data))


def _open_a_copy(run: Run) -> None:
    """It gets a new id, so that it can neither replace a run nor pose as a recording."""
    run = run.changed(id=uuid4().hex)
    store.save_run(visitor().id, run)
    _view(run.id)
