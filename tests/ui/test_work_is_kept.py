"""What a learner typed, chose or did outlives a link, a click and a restart."""

import re
import shutil
import time
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from core.base.paths import ROOT
from core.base.texts import text
from core.experiments.claims import cot
from core.experiments.claims.break_it import MYSTERY_CAUSE
from core.running import runner
from tests.openai_server import Failure, Silence, calling
from ui.session.visitor import Visitor

DATA = Path(__file__).parents[1] / "data"
JAPAN, LIBRARY = "description-japan_ict-en", "description-library-en"
OWN_WORDS = {"exercise-way": "own"}


class Tab:
    """A new one has nothing in memory, as after a restart."""

    def __init__(self):
        self.app = AppTest.from_string("from ui.shell import main; main()", default_timeout=120)
        self.me = self.app.session_state["visitor"] = Visitor("visitor", "en")
        self.app.run()

    def show(self, page, screen="", **query):
        self.app.switch_page(str(ROOT / "pages" / f"{page}.py"))
        self.app.query_params = query | ({"screen": screen} if screen else {})
        assert not self.app.run().exception
        return self

    def click(self, name):
        """By its key, or by the name of its label."""
        label = text(name, "en") if "." in name else None
        button = next(each for each in self.app.button if name == each.key or label == each.label)
        assert not button.click().run().exception
        return self

    def field(self, key):
        return next(each for each in [*self.app.text_input, *self.app.text_area] if each.key == key)

    def type(self, key, words):
        assert not self.field(key).set_value(words).run().exception
        return self

    def finish_set(self):
        while self.me.batches.running:
            time.sleep(0.02)
        self.app.run()
        return self

    @property
    def words(self):
        return " ".join(part.proto.body for part in self.app.get("html"))


def test_screens_leave_streamlits_session_to_the_stores_and_widgets():
    folders = ("pages", "ui/screens")
    sources = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    own_state = re.compile(r"session_state|st\.(form|text_input|text_area|file_uploader)\(")
    assert [path.name for path in sources if own_state.search(path.read_text("utf-8"))] == []


def test_what_the_last_release_stored_opens(home):
    shutil.copy(DATA / "store-typed-work.sqlite", home / "runs.sqlite")
    tab = Tab()
    assert "go-on" in [button.key for button in tab.app.button]
    assert (tab.me.choice.chosen, tab.me.choice.typed_model("ollama")) == ("ollama", "qwen3:4b")
    tab.show("descriptions", "exercise", **OWN_WORDS).app.toggle("exercise-earlier-en").set_value(
        True
    ).run()
    assert tab.field(JAPAN).value == "일본의 반도체 정책."
    assert tab.click("field.swap").field(JAPAN).value == "From the first tab."
    assert tab.show("write_the_agent", "write_tool").field("code-tool").value == "mine = 1"
    assert text("guess.second", "en") in tab.show("cot", "predict").words
    assert tab.show("cot", "understand").app.main.radio[0].value == "b"
    assert tab.show("review", "quiz", question="searching").app.main.radio[0].value == "b"
    assert tab.show("review", "checklist").app.main.checkbox[0].value


def test_older_links_offer_every_newer_text_back():
    tab = Tab().show("descriptions", "exercise", **OWN_WORDS).type(LIBRARY, "Mine.")
    for linked in ("Old.", "Older."):
        assert (
            tab.show("descriptions", "exercise", **{LIBRARY: linked}).field(LIBRARY).value == linked
        )
    tab = Tab().show("descriptions", "exercise").click("field.forget").click("field.swap")
    assert tab.field(LIBRARY).value == "Mine."


def test_language_steps_an_unsent_step_and_the_mystery_outlive_a_restart():
    def field(tab, part):
        return next(each for each in tab.app.main if str(getattr(each, "key", "")).startswith(part))

    tab = Tab()
    tab.app.sidebar.button_group("language").set_value("ko").run()
    tab.show("be_the_agent")
    field(tab, "thought-").set_value("먼저 찾아보자.")
    field(tab, "tool-").set_value(field(tab, "tool-").options[0].strip("`"))
    field(tab, "input-").set_value("반도체")
    field(tab.click("submit-step"), "thought-").set_value("다음은").run()
    tab.show("break_it", "mystery").app.main.radio[0].set_value(MYSTERY_CAUSE).run()

    tab = Tab().show("be_the_agent")
    assert (
        "먼저 찾아보자." in tab.words and text("be_the_agent.your_step", "ko", step=2) in tab.words
    )
    assert (field(tab, "thought-").value, field(tab, "input-").value) == ("다음은", "")
    assert text("check.right", "ko") in tab.show("break_it", "mystery").words


def test_predict_shows_the_guess_and_only_the_first_counts():
    tab = Tab().show("cot").click("guess_first")
    assert text("guess.made", "en", guess=text("guess.first", "en")) in tab.show("cot").words
    tab.click("guess_second")
    assert tab.me.kept("guesses") == {"cot": "first"}


@pytest.mark.parametrize(
    ("page", "screen", "key"),
    [("cot", "watch", "cot-question-en"), ("break_it", "prompt", "template-en")],
)
def test_an_edited_text_has_a_way_back_and_forth(page, screen, key):
    tab = Tab().show(page, screen)
    original = tab.field(key).value
    assert tab.type(key, "Mine.").click("field.original").field(key).value == original
    assert tab.click("field.swap").field(key).value == "Mine."


def test_the_whole_set_uses_the_edited_example_and_is_replaced_only_on_a_yes(rag_lab, server):
    server.script(otherwise=lambda request: "The answer is 1.")
    tab = Tab().show("cot", "watch").type("cot-question-en", "Six otters and one?")
    tab.click("open-cot").click("run-cot").finish_set()
    asked = [str(request["messages"]) for request in server.requests]
    assert len(asked) > 2 and all("Six otters" in each for each in asked)
    assert not any(cot.tennis_example("en").question in each for each in asked)

    for button in ("run-cot", "drop-cot"):
        tab.click(button).click("refuse").finish_set()
    assert len(server.requests) == len(asked)
    tab.click("run-cot").click("confirm").finish_set()
    assert len(server.requests) == 2 * len(asked)


def test_progress_is_cleared_only_on_a_yes():
    tab = Tab().show("review", "checklist")
    tab.app.main.checkbox[0].check().run()
    assert tab.click("review.reset").click("refuse").app.main.checkbox[0].value
    tab.click("review.reset").click("confirm")
    assert not Tab().show("review", "checklist").app.main.checkbox[0].value


@pytest.mark.parametrize("button", ["write_the_agent.use_solution", "write_the_agent.start_again"])
def test_code_that_a_button_replaced_comes_back(button):
    tab = Tab().show("write_the_agent", "write_tool").type("code-tool", "mine = 1")
    assert tab.click(button).field("code-tool").value != "mine = 1"
    assert tab.click("field.swap").field("code-tool").value == "mine = 1"


def test_a_stopped_test_is_not_finished_and_earlier_results_are_stale(rag_lab, server):
    tab = Tab().show("your_tools", "bench_tools")
    tab.type("pasted-tools", '[{"name": "clock", "description": "Tells the time."}]')
    tab.click("your_tools.use_pasted").show("your_tools", "bench_questions")
    for question in ("What time is it?", "Is it late?"):
        tab.type("bench-question", question).click("your_tools.add")

    def late_is_silent(request):
        return Silence() if "late" in str(request["messages"]) else calling(("clock", {}))

    server.script(otherwise=late_is_silent)
    tab.show("your_tools", "bench_score").click("run-bench")
    while "1 of 2 questions" not in tab.show("your_tools", "bench_score").words:
        time.sleep(0.02)
    assert "Not finished" in tab.click("stop-bench").words and "No misses" not in tab.words

    server.script(otherwise=lambda request: calling(("clock", {})))
    assert "2 of 2 right" in tab.click("run-bench").finish_set().words
    tab.show("your_tools", "bench_questions").type("bench-question", "When?").click(
        "your_tools.add"
    )
    words = Tab().show("your_tools", "bench_score").words
    assert "2 of 2 right" in words and text("your_tools.stale", "en") in words


def test_a_follow_up_goes_on_from_the_chosen_answer_and_leads_back(rag_lab, server):
    tab = Tab().show("many_tools", "memory")

    def ask(question, reply, *, memory=True):
        server.script(reply)
        tab.click("many_tools.follow_up").app.toggle("memory-en").set_value(memory)
        tab.type("ask-memory-text", question).click("submit-memory")
        run = runner.finish(tab.me.live)
        tab.show("trace", run=run.id)
        return run.id

    def sent():
        return re.findall("Otter|Badger|Stoat|Vole", str(server.requests[0]["messages"]))

    first = ask("One?", "Otter.")
    ask("Two?", "Badger.")
    ask("Three?", "Stoat.", memory=False)
    assert sent() == []
    ask("Four?", Failure(400))
    assert sent() == ["Otter", "Badger"]
    tab.show("trace", run=first)
    ask("Five?", "Vole.")
    last = ask("Six?", "Done.")
    assert sent() == ["Otter", "Vole"]

    tab = Tab().show("trace", run=last).click("back-to-lesson")
    assert tab.app.title[0].value == text("many_tools.title", "en")
    assert "Done." in tab.show("many_tools", "memory").click("many_tools.follow_up").words
