"""What the docs say of the code, wherever a program can check it."""

import re
from importlib import import_module
from typing import get_args

import pytest

import agentic_rag_lab
from core.base.paths import ROOT
from core.runs.events import Event, EventKind
from core.runs.run import Ending, ModelCall, Run
from core.runs.spec import SPECS
from tests.openai_server import action, final

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
EXAMPLES = {"core/tools/kit/word_count.py", "core/experiments/claims/step_by_step.py"}
EXAMPLES |= {"pages/step_by_step.py", "assets/en/step_by_step.toml", "assets/ko/step_by_step.toml"}


def read(page):
    return (ROOT / page).read_text("utf-8")


def code_blocks(page):
    return re.findall(r"```\w+\n(.*?)```", read(page), re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_path_and_link_leads_somewhere(page):
    paths = re.findall(r"`((?:core|ui|pages|tests|assets|scripts)/[a-z_/.-]*)`", read(page))
    lost = [path for path in set(paths) - EXAMPLES if not (ROOT / path).exists()]
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", read(page)):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            lost.append(f"{file}#{anchor}")
    assert lost == []


def test_the_run_format_names_every_field_kind_and_ending():
    named = set(re.findall(r"\w+", " ".join(re.findall("`(.*?)`", read("docs/run-format.md")))))
    records = (Run, *SPECS.values(), Event, ModelCall)
    fields = {name for record in records for name in record.model_fields}
    assert {*fields, *get_args(EventKind), *get_args(Ending)} - named == set()


def test_the_offered_python_names_exist_and_the_example_runs(rag_lab, server, downloaded, capsys):
    rows = re.findall(r"^\| `(core\S+)` \|(.*?)\|", read("docs/python.md"), re.MULTILINE)
    offered = {name: module for module, names in rows for name in re.findall(r"\w+", names)}
    assert sorted(offered) == dir(agentic_rag_lab)
    for name, module in offered.items():
        assert getattr(agentic_rag_lab, name) is getattr(import_module(module), name)
    assert not hasattr(agentic_rag_lab, "nothing")
    server.script(action("japan_ict", "Rapidus partner"), final("IBM."))
    exec(code_blocks("docs/python.md")[0], {})
    assert capsys.readouterr().out.endswith("answered IBM.\n")
