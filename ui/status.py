"""What a live run is doing while there is no card to show for it."""

from core.live import Snapshot
from ui.html import Html, draw, tag
from ui.visitor import say, t


def status_html(now: Snapshot) -> Html:
    doing = say(now.doing) if now.doing else t("doing.reading")
    if now.share is None:
        return tag("div", "status", doing, role="status")
    bar = tag("progress", "", value=f"{now.share:.3f}", aria_label=doing)
    return tag("div", "", tag("div", "status", f"{doing} {now.share:.0%}"), bar)


def draw_status(now: Snapshot) -> None:
    draw(status_html(now))
