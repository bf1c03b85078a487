"""The real wheel, outside the checkout, in the folder of a user who has a `core` and a `ui`."""

import ast
import os
import re
import subprocess
import sys

import pytest

from scripts.wheel_hook import importing_from_the_package
from tests.openai_server import action, final

PROGRAM = """
import sys
import core, ui
path = list(sys.path)
import agentic_rag_lab as lab
assert not {"pydantic", "langchain_core"} & set(sys.modules)

settings = lab.from_environment()
tools = [lab.shipped_tool(name, "en") for name in ("usa_ict", "graph_query")]
run = lab.finish(lab.start(lab.new_spec("Who?", settings, tools=tools, embeddings=False), settings))
print([event.text[:17] for event in run.events if event.kind == "observation"], run.answer)

assert all(getattr(lab, name) for name in lab.__all__)
assert sys.path == path and "streamlit" not in sys.modules
print({name: module.WHOSE for name, module in sys.modules.items()
       if name.partition(".")[0] in ("core", "ui", "pages", "launch", "app")})
"""
EVERY_PAGE = """
from streamlit.testing.v1 import AppTest
from agentic_rag_lab.core.base.paths import ROOT
app = AppTest.from_string("from agentic_rag_lab.ui.shell import main; main()", default_timeout=120)
app.run()
pages = list(ROOT.glob("pages/*.py"))
print(bool(pages), [page.name for page in pages if app.switch_page(str(page)).run().exception])
"""


@pytest.fixture
def python(installed, tmp_path):
    for name in ("core", "ui"):
        (tmp_path / f"{name}.py").write_text("WHOSE = 'mine'", "utf-8")

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(installed), "HF_HUB_OFFLINE": "1"}
        command = [sys.executable, "-c", *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    return run


def test_it_is_one_package(installed):
    names = {path.name for path in installed.iterdir() if path.suffix != ".dist-info"}
    assert names == {"agentic_rag_lab"}
    assert (installed / "agentic_rag_lab/.streamlit/config.toml").exists()


def test_no_module_is_named_in_a_string_where_the_build_would_miss_it(installed):
    named = [
        (path.name, node.value)
        for path in installed.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant)
        and re.fullmatch(r"(core|ui|pages)\.[\w.:{}]*", str(node.value))
    ]
    assert named == []


def test_the_build_changes_imports_alone_and_refuses_those_that_it_cannot():
    source = '"""\nfrom core on"""\nfrom core_x import a\ndef f():\n    from ui.b import c'
    changed = source.replace("from ui", "from agentic_rag_lab.ui")
    assert importing_from_the_package(source.encode(), "a.py") == changed.encode()
    with pytest.raises(ValueError, match=r"a\.py, line 2"):
        importing_from_the_package(b"import os\nimport core.base", "a.py")


def test_a_program_runs_the_agent_and_keeps_its_own_modules(python, rag_lab, server):
    """The search is imported in the run's thread, and the graph is a child process."""
    count = action("graph_query", "RETURN 6 * 7 AS n")
    server.script(action("usa_ict", "BEAD grants"), count, final("So."))
    assert python(PROGRAM) == [
        "['[usa_ict.pdf p.3]', 'n: 42'] So.",
        "{'core': 'mine', 'ui': 'mine'}",
    ]


def test_the_command_runs(python):
    entry_point = "from agentic_rag_lab.launch import main; main()"
    assert python(entry_point, "tool", "calculator", "6 * 7") == ["42"]


@pytest.mark.slow
def test_every_page_draws(python):
    assert python(EVERY_PAGE) == ["True []"]
