"""Follows CONTRIBUTING.md's recipe for a lesson, word for word, on a copy of the project."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from core.base.paths import ROOT
from tests.conftest import clean_environment

A_LEARNER = """
from streamlit.testing.v1 import AppTest
from core.base.paths import ROOT
from core.cli.main import run_command
from core.course.folder import shipped
from core.experiments.catalogue import compared_in, to_record

app = AppTest.from_string("from ui.shell import main; main()", default_timeout=120).run()
app.switch_page(str(ROOT / "pages" / "step_by_step.py")).run()
app.button("guess_second").click().run()
app.button("next-screen").click().run()
app.radio[0].set_value("a").run()
assert not app.exception, app.exception
print(*(part.proto.body for part in app.main.get("html")))
assert compared_in("step_by_step", "en", shipped()) in to_record("en", shipped())
run_command(["experiment", "step-by-step"])
"""


def other_lessons_recordings(folder, names):
    is_style = Path(folder).parents[1].name == "recordings"
    return [name for name in names if is_style and name != "cot"]


def test_the_recipe_gives_a_lesson_that_a_learner_can_finish(tmp_path, home):
    copy = tmp_path / "project"
    for folder in ("core", "ui", "pages", "assets"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=other_lessons_recordings)
    recipe = (ROOT / "CONTRIBUTING.md").read_text("utf-8").split("## A lesson")[1].split("\n## ")[0]
    steps = re.findall(r"^(?:First|Second|Third|Fourth)(.*?)```\w+\n(.*?)```", recipe, re.S | re.M)
    assert len(steps) == 4
    for words, code in steps:
        for name in re.findall(r" in\s`([\w/]+\.\w+)`", words):
            with (copy / name).open("a", encoding="utf-8") as file:
                file.write(f"\n{code}")

    command, environment = [sys.executable, "-c", A_LEARNER], clean_environment(home)
    done = subprocess.run(command, cwd=copy, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "Right. Those words are then part of what it reads." in done.stdout
    assert re.search(r"^zero_shot_cot +\d+ / \d+", done.stdout, re.M)
