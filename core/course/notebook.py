"""The chapter as a notebook. Pages show its cells, so that the code is written only once."""

import json
from pathlib import Path

from core.base.paths import ROOT
from core.base.texts import Language


def notebook_file(language: Language) -> Path:
    return ROOT / "notebooks" / f"agent.{language}.ipynb"


def cell_source(cell_id: str, language: Language) -> str:
    cells = json.loads(notebook_file(language).read_bytes())["cells"]
    return "".join(next(cell for cell in cells if cell["id"] == cell_id)["source"])
