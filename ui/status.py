"""What a live run is doing while there is no card to show for it."""

from core.live import Snapshot
from ui.html import draw, tag
from ui.visitor import say, t


def draw_status(now: Snapshot) -> None:
    doing = say(now.doing) if now.doing else t("doing.reading")
    if now.share is None:
        draw(tag("div", "status", doing, role="status"))
    else:
        bar = tag("progress", "", value=f"{now.share:.3f}", aria_label=doing)
        draw(tag("div", "status", f"{doing} {now.share:.0%}"), bar)
