"""Takes the README's picture of the Start page: python -m scripts.screenshot"""

import os
import tempfile
from pathlib import Path

from core.paths import ROOT
from scripts.app_in_browser import chromium, serving

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(os.environ | {"RAG_LAB_HOME": folder}, Path(folder) / "log") as app,
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(app.url)
        page.wait_for_selector(".preview")
        page.wait_for_timeout(500)
        page.screenshot(path=ROOT / "docs" / "start.png")
