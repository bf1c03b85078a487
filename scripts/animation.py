"""Films the agent's recorded run on Start for the READMEs: python -m scripts.animation"""

import io
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from core.base.paths import ROOT
from scripts.app_in_browser import chromium, serving, settle

FILMS = {"en": "start.gif", "ko": "start.ko.gif"}
# In milliseconds: the picture moves for this long after each card, and then stands to be read.
MOVING, FRAME, READING = 1560, 130, 1500
SEEK = "time => document.getAnimations().forEach(each => (each.currentTime = time))"

Shot = tuple[Image.Image, int]  # and how long it stays


def shots(page: Page) -> Iterator[Shot]:
    """The page's own clock is stopped and set by hand, so a slow computer makes the same film."""
    page.locator(".st-key-control-play button:visible").click()
    settle(page)
    back, step = (page.locator(f".st-key-control-{to} button:visible") for to in ("back", "next"))
    while back.is_enabled():
        back.click()
        settle(page)
    page.context.new_cdp_session(page).send("Animation.setPlaybackRate", {"playbackRate": 0})
    yield _picture(page), READING
    while step.is_enabled():
        step.dispatch_event("click")
        settle(page)
        for time in range(FRAME, MOVING + 1, FRAME):
            page.evaluate(SEEK, time)
            yield _picture(page), FRAME
        yield _picture(page), READING
    yield _picture(page), 2 * READING


def _picture(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def save(film: list[Shot], path: Path) -> None:
    """With one palette for all frames, each stores only what moved."""
    pictures, times = zip(*film, strict=True)
    samples = pictures[:: len(pictures) // 8]
    width, height = samples[0].size
    strip = Image.new("RGB", (width, height * len(samples)))
    for number, sample in enumerate(samples):
        strip.paste(sample, (0, number * height))
    palette = strip.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    first.save(path, append_images=rest, duration=times, loop=0)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(os.environ | {"RAG_LAB_HOME": folder}, Path(folder) / "log") as app,
        chromium() as browser,
    ):
        for language, name in FILMS.items():
            with browser.new_page(viewport={"width": 1280, "height": 720}, locale=language) as page:
                page.set_default_timeout(120_000)
                page.goto(app.url)
                save(list(shots(page)), ROOT / "docs" / name)
