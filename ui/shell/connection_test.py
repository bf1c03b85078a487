"""The button that tests the chosen model, and what the test found."""

import streamlit as st

from core.base.pinned_models import size_in_words
from core.classroom.setup_check import (
    connection_finding,
    model_bytes_missing,
    start_connection_test,
)
from core.models.settings import Settings
from core.running import runner
from core.runs.live_run import LiveRun, Snapshot
from ui.session.visitor import say, t, visitor
from ui.widgets.html import alert
from ui.widgets.polling import keep_drawing
from ui.widgets.status import draw_status


def drop_test() -> None:
    me = visitor()
    if me.connection_test:
        runner.stop(me.connection_test)
    me.connection_test = None


def draw_connection_test(settings: Settings) -> None:
    me = visitor()
    test = me.connection_test
    if test and not test.snapshot.run.ending:
        st.button(t("control.cancel"), on_click=drop_test, width="stretch")
        _follow(test)
        return

    missing = model_bytes_missing(settings)
    label = t("sidebar.download", size=size_in_words(missing)) if missing else t("sidebar.test")
    icon = ":material/download:" if missing else ":material/cable:"
    if st.button(label, "connection-test", icon=icon, width="stretch"):
        me.connection_test = start_connection_test(settings)
        st.rerun()
    if test:
        finding = connection_finding(test.snapshot.run)
        alert("good" if finding.good else "problem", say(finding.message))


def _follow(test: LiveRun) -> None:
    def look() -> Snapshot | None:
        return None if test.snapshot.run.ending else test.snapshot

    keep_drawing(test.snapshot, look, draw_status, moving=True, poll_seconds=0.5)
