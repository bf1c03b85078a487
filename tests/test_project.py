"""Rules for the project as a whole."""

import os
import re
import subprocess
import sys
from string import Formatter
from typing import get_args

from core.agent.parser.turn import Mistake
from core.base.paths import ROOT
from core.base.texts import LANGUAGES, catalogue
from core.runs.events import Author, EventKind
from core.runs.prompts import load_prompt
from core.runs.run import Ending

SOURCE = [path for folder in ("core", "ui", "pages") for path in (ROOT / folder).rglob("*.py")]


def test_every_string_exists_in_both_languages_with_the_same_values():
    english, korean = (
        {
            key: {field for _, field, _, _ in Formatter().parse(text) if field}
            for key, text in catalogue(language).items()
        }
        for language in LANGUAGES
    )
    assert english == korean


def test_every_string_that_the_code_asks_for_exists():
    code = "".join(path.read_text("utf-8") for path in SOURCE)
    wanted = set(re.findall(r'\b(?:t|text|message)\(\s*"(\w+\.\w+)"', code))
    wanted |= {f"problem.{key}" for key in re.findall(r'Error\(\s*"(\w+)"', code)}
    for table, names in (("ending", Ending), ("kind", EventKind), ("author", Author)):
        wanted |= {f"{table}.{name}" for name in get_args(names)}
    assert wanted - set(catalogue("en")) == set()
    for language in LANGUAGES:
        assert set(load_prompt("react", "small", language).corrections) == {
            *get_args(Mistake),
            "repeated",
        }


def test_drawing_a_recording_loads_no_heavy_library_and_stores_nothing(home):
    script = """
import sys
from streamlit.testing.v1 import AppTest
app = AppTest.from_string("from ui.shell import main; main()", default_timeout=60).run()
assert not app.exception and "agent" in app.title[0].value
next(button for button in app.button if button.label.startswith("Next:")).click().run()
assert not app.exception and "ReAct" in app.title[0].value
print({"langchain", "langchain_core", "chromadb", "pymupdf", "openai", "pandas"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == "set()\n", done.stderr
    assert list(home.iterdir()) == []


def test_no_library_may_send_telemetry():
    names = ("ANONYMIZED_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY", "ORT_DISABLE_TELEMETRY")
    assert [os.environ[name] for name in names] == ["False", "1", "1"]


def test_imports_point_one_way():
    script = "from importlinter.cli import lint_imports; exit(lint_imports(no_cache=True))"
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
