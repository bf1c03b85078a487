"""Films the Start page's real run for the README: python -m scripts.animation"""

import io
import os
import tempfile
from pathlib import Path

from PIL import Image

from core.base.paths import ROOT
from scripts.app_in_browser import chromium, serving

FRAME_MILLISECONDS = 1800

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(os.environ | {"RAG_LAB_HOME": folder}, Path(folder) / "log") as app,
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(app.url)
        page.get_by_role("button", name="Pause").click()
        step, frames = page.locator(".st-key-control-next button:visible"), []
        while True:
            page.wait_for_timeout(1200)
            frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
            if not step.is_enabled():
                break
            step.click()
            page.mouse.move(0, 0)
    times = [FRAME_MILLISECONDS] * (len(frames) - 1) + [3 * FRAME_MILLISECONDS]
    frames[0].save(ROOT / "docs" / "start.gif", append_images=frames[1:], duration=times, loop=0)
