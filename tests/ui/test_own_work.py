"""The two pages where learners bring work of their own: Write the agent, and Your tools."""

import json
import time
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from core.agent.own_code.steps import solution
from core.base.paths import ROOT
from core.base.texts import text
from core.course import recordings
from core.experiments.bench.design import example
from core.running import runner
from tests.cli.test_improve import WANTED, model
from tests.experiments.bench.test_files import FORMS
from tests.openai_server import calling
from ui.session.visitor import Visitor


class Page:
    def __init__(self, name, visitor=None):
        self.name = name
        self.app = AppTest.from_string("from ui.shell import main; main()", default_timeout=120)
        if visitor:
            self.app.session_state["visitor"] = visitor
        self.me = self.app.run().session_state["visitor"]

    def show(self, screen):
        self.app.switch_page(str(ROOT / "pages" / f"{self.name}.py"))
        self.app.query_params = {"screen": screen}
        return self.markup(self.app.run())

    def click(self, key):
        (button,) = (each for each in self.app.main.button if each.label == text(key, "en"))
        return self.markup(button.click().run())

    def run_bench(self, key):
        self.click(key)
        while self.me.batches.running:
            time.sleep(0.02)
        return self.show("bench_score")

    @staticmethod
    def markup(app):
        assert not app.exception
        return " ".join(part.proto.body for part in app.main.get("html"))


def test_code_is_checked_kept_and_run_with_no_model(downloaded, python_built):
    page = Page("write_the_agent")
    page.show("write_tool")
    assert "usa_ict searches nothing" in page.click("write_the_agent.check")
    own = solution("tool", "en").replace("a report on US ICT", "my own words") + "#" * 3000
    page.app.main.text_area[0].set_value(own)
    assert "usa_ict: Searches my own words" in page.click("write_the_agent.check")

    page = Page("write_the_agent", Visitor(page.me.id, "en"))  # as after a restart
    page.show("write_tool")
    assert page.app.main.text_area[0].value == own
    page.show("write_run")
    page.click("write_the_agent.run")
    assert text("write_the_agent.back", "en") in [button.label for button in page.app.main.button]
    run = runner.finish(page.me.live)
    assert "my own words" in run.calls[0].request["messages"][0]["content"]
    assert any(event.sources for event in run.events)


def test_pasted_tools_are_tested_edited_and_compared(rag_lab, server):
    def reply(request):
        if "tools" not in request:
            return "1. route: How do I get home?"
        return calling(("clock.now" if "the hour" in str(request["tools"]) else "route", {}))

    server.script(otherwise=reply)
    page = Page("your_tools")
    page.show("bench_tools")
    page.app.main.text_area[0].set_value('[{"name": }]')
    assert "not valid JSON at line 1, column 11" in page.click("your_tools.use_pasted")
    page.app.main.text_area[0].set_value(json.dumps(FORMS["anthropic"]))
    assert "tools.json: 2 tools" in page.click("your_tools.use_pasted")

    page.show("bench_questions")
    page.app.main.text_input[0].set_value("What time is it?")
    page.app.main.selectbox[0].set_value("clock.now")
    page.click("your_tools.add")
    page.click("your_tools.draft")
    page.me.memory["drafting"].wait()
    assert text("your_tools.drafts", "en") in page.show("bench_questions")

    page.show("bench_score")
    first = page.run_bench("your_tools.run")
    assert "0 of 1 right" in first and "Tells the time." in first  # The draft does not count.
    server.script(otherwise=reply)
    page.app.main.text_area[0].set_value("Tells the hour.").run()
    second = page.run_bench("your_tools.run_again")
    assert "fixed 1 and broke 0 of 1" in second and len(server.requests) == 2


def test_the_recorded_example_needs_no_model(rag_lab, server, monkeypatch):
    monkeypatch.setattr(recordings, "SHIPPED", Path("nowhere"))
    server.script(otherwise=lambda _: calling(("search_kb", {})))
    assert rag_lab("record", "--scene", "your-tools", "--language", "en")[0] == 0
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "RAG_LAB_MODEL"):
        monkeypatch.delenv(name)
    page = Page("your_tools")
    page.show("bench_tools")
    page.click("your_tools.use_example")
    for shown in map(page.show, ("bench_example", "bench_score")):
        assert "2 of 12 right" in shown and example("en").cases[1].question in shown


def test_the_models_rewrite_is_shown_and_taken_only_on_request(rag_lab, server):
    server.script(otherwise=model(WANTED))
    page = Page("your_tools")
    page.show("bench_tools")
    page.click("your_tools.use_example")
    # The misses on show are a recorded model's, so this one is first tested itself.
    assert "at most 40 requests" in page.show("bench_score")
    page.click("your_tools.improve")
    page.me.memory["improving"].wait()
    page = Page("your_tools", Visitor(page.me.id, "en"))  # as after a restart
    assert "1 were right before it and 6 after it" in page.show("bench_score")
    assert (len(server.requests), page.me.kept("bench")["edits"]) == (40, {})
    page.click("your_tools.take_rewrite")
    assert page.app.main.text_area[0].value == "Clearer."


@pytest.mark.parametrize(
    ("screen", "button", "task"),
    [("bench_questions", "draft", "drafting"), ("bench_score", "improve", "improving")],
)
def test_with_no_model_the_choice_comes_before_any_download(screen, button, task):
    page = Page("your_tools")
    page.show("bench_tools")
    page.click("your_tools.use_example")
    page.show(screen)
    label = text(f"your_tools.{button}", "en")
    next(each for each in page.app.button if label in each.label).click().run()
    assert page.app.button("first-Granite") and not page.me.memory.get(task)


def test_pasted_keys_are_never_stored(home):
    page = Page("your_tools")
    page.show("bench_tools")
    config = {"mcpServers": {"shop": {"command": "shop", "env": {"KEY": "s3cret"}}}}
    page.app.main.text_area[0].set_value(json.dumps(config))
    assert "rag-lab tools SOURCE" in page.click("your_tools.use_pasted")
    hosted = {"type": "mcp", "server_label": "shop", "headers": {"Key": "s3cret"}}
    page.app.main.text_area[0].set_value(json.dumps([hosted, *FORMS["openai"]]))
    assert "unknown form: mcp." in page.click("your_tools.use_pasted")
    stored = b"".join(file.read_bytes() for file in home.rglob("*") if file.is_file())
    assert b"server_label" in stored and b"s3cret" not in stored
