"""Both notebooks, in a real kernel, against the scripted server."""

import json
import re
from dataclasses import replace

import nbformat
import pytest
from langchain.agents import create_agent

from core.base.texts import LANGUAGES
from core.course.notebook import notebook_file
from core.runs.run import read_run
from core.watch.handler import Watch
from core.watch.parts import chat_model, help_with_calls
from scripts.run_notebook import execute, printed_by
from tests.openai_server import action, calling, final
from tests.watch.test_watch import ASKED, order

TOPICS = ("news|뉴스", "Article|article|조문|제12조", "court|법원", "professors|scholars|교수|학자")
TOPICS += ("Japan|일본", r"US\b|미국")


def read(language):
    return nbformat.read(notebook_file(language), as_version=4)


def by_description(request):
    """One search, with the tool whose description shares a topic with the question."""
    last = request["messages"][-1]
    if request.get("tools"):
        return "Found." if last["role"] == "tool" else calling(("usa_ict", {"query": "FCC"}))
    question, _, scratchpad = last["content"].rpartition("Question: ")[2].partition("\n")
    if "Observation:" in scratchpad:
        return final("Found.")
    tools = re.findall(r"name: (.*)\ndescription: (.*)", last["content"])
    topics = [topic for topic in TOPICS if re.search(topic, question)]
    fitting = [name for topic in topics for name, about in tools if re.search(topic, about)]
    return action([*fitting, tools[0][0]][0], question)


def test_the_two_have_the_same_cells_and_no_outputs():
    english, korean = map(read, LANGUAGES)
    assert [cell.id for cell in english.cells] == [cell.id for cell in korean.cells]
    for notebook in (english, korean):
        nbformat.validate(notebook)
        assert not any(cell.get("outputs") for cell in notebook.cells)


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_it_runs_from_the_wheel(language, rag_lab, server, installed, tmp_path, monkeypatch):
    """Each check runs with no answer, with a wrong one, and with the solution."""
    monkeypatch.setenv("RAG_LAB_EMBEDDINGS", "test-embedder")
    notebook = read(language)
    cells = {cell.id: cell for cell in notebook.cells}
    wrong = {
        1: "no_thought = TEMPLATE",
        2: "kinds = ['agent'] * 4",
        3: "news = reworded(usa, 'other', '?')",
        4: "path, requests = ['usa_ict'], 4",
        5: "descriptions = ['?'] * 3",
    }
    for number, mistake in wrong.items():
        solution = re.search(r"```python\n(.*)```", cells[f"solution-{number}"].source, re.DOTALL)
        for answer in (mistake, solution[1]):
            check = cells[f"check-{number}"].source
            notebook.cells.append(nbformat.v4.new_code_cell(f"{answer}\n{check}"))
    server.script(otherwise=by_description)
    execute(notebook, tmp_path, installed)

    tries = [printed_by(cell) for cell in notebook.cells[-10:]]
    assert all(printed_by(cells[f"check-{number}"]).startswith("○") for number in wrong)
    assert all("✗" in printed for printed in tries[::2])
    assert all("✓" in printed and "✗" not in printed for printed in tries[1::2])
    assert re.findall(r"\d/4", printed_by(cells["vague"])) == ["4/4", "2/4"]
    assert "Error in Watch" not in json.dumps(notebook)
    for name, runs in (("one-search", 1), ("todays-agent", 3)):
        shown = [output.data for output in cells[name].outputs]
        assert [each["text/plain"].splitlines()[-1] for each in shown] == ["Found."] * runs
        assert all(each["text/html"].startswith("<iframe") for each in shown)
    run = read_run((tmp_path / "run.json").read_bytes())
    assert (run.spec.language, run.answer, len(run.calls[-1].slots)) == (language, "Found.", 4)
    assert len(run.events[2].text) > 100  # The search found passages.


def test_create_agent_works_with_a_model_that_writes_its_calls_as_text(server, settings):
    assert help_with_calls(settings) == []
    small = replace(settings, prompt="small")
    agent = create_agent(chat_model(small), [order], middleware=help_with_calls(small))
    server.script('[{"name": "order", "arguments": {"number": "A1"}}]', "On its way.")
    agent.invoke(ASKED, {"callbacks": [watch := Watch()]})
    assert "tools" not in server.requests[0]
    assert "A1 is in transit" in server.requests[1]["messages"][-1]["content"]
    assert [(event.kind, event.author) for event in watch.run.events] == [
        *[("action", "model"), ("observation", "tool"), ("answer", "model")]
    ]
