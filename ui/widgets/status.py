"""Slow work on a page: what a run or a task is doing, and the way to stop a task."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import streamlit as st

from core.base.background_task import Task
from core.base.messages import Message, Progress
from core.runs.live_run import Snapshot
from ui.session.transient import Transient
from ui.session.visitor import say, t
from ui.widgets.html import Html, alert, draw, tag
from ui.widgets.polling import keep_drawing

Result = TypeVar("Result")


class Job(Generic[Result]):
    """The place for one task of a visitor's. The screen that starts it declares it."""

    def __init__(self, name: str) -> None:
        self._kept: Transient[Task[Result] | None] = Transient(name, lambda: None)

    @property
    def task(self) -> Task[Result] | None:
        return self._kept.get()

    @property
    def running(self) -> bool:
        return bool(self.task and self.task.running)

    @property
    def result(self) -> Result | None:
        return self.task.result if self.task else None

    @property
    def problem(self) -> Message | None:
        return self.task.problem if self.task else None

    def start(self, work: Callable[[Progress], Result]) -> None:
        self.drop()
        self._kept.set(Task(work))

    def drop(self) -> None:
        if task := self._kept.pop():
            task.cancel()

    def follow(self) -> bool:
        """Draws its progress and Stop, or why it failed. Returns whether it is still running."""
        if (task := self.task) and task.running:
            key, icon = f"stop-{self._kept.name}", ":material/stop:"
            st.button(
                t("control.stop"), key, icon=icon, on_click=task.cancel, disabled=task.cancelled
            )
            follow_task(task)
            return True
        if self.problem:
            alert("problem", say(self.problem))
        return False


def status_html(now: Snapshot) -> Html:
    return _progress(say(now.doing) if now.doing else t("doing.reading"), now.share)


def follow_task(task: Task[Any]) -> None:
    """Its progress. The page is redrawn when it ends."""
    keep_drawing(
        task.status,
        lambda: task.status if task.running else None,
        lambda status: draw(_progress(say(status[0]), status[1])),
        moving=True,
        poll_seconds=0.4,
    )


def _progress(doing: str, share: float | None) -> Html:
    if share is None:
        return tag("div", "status", doing, role="status")
    bar = tag("progress", "", value=f"{share:.3f}", aria_label=doing)
    return tag("div", "", tag("div", "status", f"{doing} {share:.0%}"), bar)
