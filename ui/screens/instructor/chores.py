"""The instructor's slow jobs, such as a check or a recording. One runs at a time."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.base.background_task import Task
from core.base.messages import Progress
from core.classroom.setup_check import Finding
from ui.session.role import require
from ui.session.transient import Transient
from ui.session.visitor import say, t
from ui.widgets.html import alert
from ui.widgets.status import follow_task

LEVELS = {True: "good", None: "note", False: "problem"}
CHORE: Transient[Task[Any] | None] = Transient("chore", lambda: None)


def is_busy() -> bool:
    return bool((chore := CHORE.get()) and chore.running)


def draw_findings() -> None:
    if not follow_chore() and (chore := CHORE.get()):
        findings: list[Finding] = chore.result or []
        for finding in findings:
            alert(LEVELS[finding.good], say(finding.message))


def chore_button(label: str, work: Callable[[Progress], object]) -> None:
    require("teach")
    st.button(label, on_click=lambda: CHORE.set(Task(work)), disabled=is_busy())


def follow_chore() -> bool:
    """Draws its progress, or why it did not finish. Returns whether it is still running."""
    chore = CHORE.get()
    if chore and chore.running:
        st.button(t("control.stop"), on_click=chore.cancel, disabled=chore.cancelled)
        follow_task(chore)
        return True
    if chore and chore.problem:
        alert("problem", say(chore.problem))
    elif chore and chore.cancelled:
        alert("note", t("instructor.stopped"))
    return False
