"""Whole data folders, written by the code of two earlier commits against the scripted server.

In each, one visitor has uploaded a document and a table, and has made seven runs. `saved/` holds
those runs as "Save this run" wrote them. The later commit also made a course from the upload.
"""

import json
import shutil
from pathlib import Path

import pytest

from core.classroom import ledger
from core.retrieval.library import pages_of
from core.running import forks, runner
from core.running.specs import new_spec
from core.runs.export import as_markdown
from core.runs.run import read_run
from core.tools.lookup import kit_tool
from core.visitors import store, uploads
from tests.conftest import texts
from tests.openai_server import action, final

DATA = Path(__file__).parent / "data"


@pytest.fixture(params=["149c88b", "409f59a"])
def saved(request, home):
    """Lays the folder out as the data folder, and gives its saved runs by name."""
    shutil.unpack_archive(DATA / f"data-folder-{request.param}.zip", home)
    return {file.stem: file.read_bytes() for file in home.glob("saved/*.json")}


def values(data, place=()):
    """Every value of a JSON document, with the way to it."""
    if not isinstance(data, dict | list):
        return {(place, data)}
    parts = data.items() if isinstance(data, dict) else enumerate(data)
    return {value for name, part in parts for value in values(part, (*place, name))}


def test_each_run_opens_with_every_value_that_it_had(saved):
    assert len(saved) == len(store.list_runs("visitor")) == 7
    for data in saved.values():
        run = read_run(data)
        assert values(json.loads(data)) - values(json.loads(run.to_json())) == set()
        assert store.load_run("visitor", run.id) == run
        assert run.spec.question.removesuffix("?")[-3:] in as_markdown([("A", run)], "ko")


@pytest.mark.parametrize("name", ["upload", "plain", "reports"])
def test_a_passage_still_opens_its_page(saved, name):
    run = read_run(saved[name])
    found = next(event for event in run.events if event.sources)
    document = next(tool.document for tool in run.spec.tools if tool.name == found.tool)
    page = pages_of(document)[found.sources[0].page - 1]
    assert uploads.may_open("visitor", document)
    assert "".join(found.sources[0].text.split()) in "".join(page.split())


def test_a_failed_run_goes_on(saved, server, settings):
    server.script(final("So."))
    run = runner.finish(runner.start(forks.retry(read_run(saved["reports"]), settings), settings))
    assert (run.answer, len(server.requests)) == ("So.", 1)


def test_the_uploads_are_searched_and_queried(saved, downloaded, server, settings):
    (notes,), (table,) = (store.list_sources("visitor", tables=kind) for kind in (False, True))
    assert (notes.file, notes.name, notes.description) == ("내 노트.txt", "notes", "동물 노트")
    server.script(action("notes", "비버"), final("댐."))
    run = runner.finish(runner.start(new_spec("비버는?", settings, tools=[notes.tool]), settings))
    assert "비버는 댐을 짓는다." in texts(run, "observation")[0]
    assert kit_tool(table.tool).call("SELECT sum(수) AS n FROM data", "en") == "n: 1235"


def test_the_class_has_still_spent_its_tokens(saved):
    assert ledger.spent("visitor") == (120, 120)


@pytest.mark.parametrize("saved", ["409f59a"], indirect=True)
def test_a_course_that_was_made_on_the_page_is_taught(saved, home, downloaded, rag_lab, server):
    (folder,) = home.glob("courses/*/course.toml")
    server.script(action("notes", "수달은"), final("손을 잡고."))
    status, output, _ = rag_lab("ask", "--course", str(folder.parent), "수달은 어떻게 자나요?")
    assert status == 0 and "수달은 손을 잡고" in output
