"""What a run or a task is doing while there is nothing else to show for it."""

from typing import Any

from core.base.background_task import Task
from core.runs.live_run import Snapshot
from ui.session.visitor import say, t
from ui.widgets.html import Html, draw, tag
from ui.widgets.polling import keep_drawing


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


def draw_status(now: Snapshot) -> None:
    draw(status_html(now))
