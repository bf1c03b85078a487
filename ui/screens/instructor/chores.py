"""The instructor's slow jobs, such as a check or a recording. One runs at a time."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.base.messages import Progress
from core.classroom.setup_check import Finding
from ui.session.role import require
from ui.session.visitor import say, t
from ui.widgets.html import alert
from ui.widgets.status import Job

LEVELS = {True: "good", None: "note", False: "problem"}
CHORE = Job[Any]("chore")


def draw_findings() -> None:
    findings: list[Finding] = [] if follow_chore() else CHORE.result or []
    for finding in findings:
        alert(LEVELS[finding.good], say(finding.message))


def chore_button(label: str, work: Callable[[Progress], object]) -> None:
    require("teach")
    st.button(label, on_click=CHORE.start, args=(work,), disabled=CHORE.running)


def follow_chore() -> bool:
    """Returns whether it is still running."""
    is_running = CHORE.follow()
    if not is_running and CHORE.task and CHORE.task.cancelled:
        alert("note", t("instructor.stopped"))
    return is_running
