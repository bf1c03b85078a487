"""The choice before a first live run, and what the sidebar then offers."""

from types import SimpleNamespace

import psutil
import pytest

from core.base.pinned_models import GRANITE, QWEN
from core.base.texts import text
from core.models.settings import BUILTIN, BUILTIN_QWEN
from core.running import runner
from tests.models.test_hub import hub  # noqa: F401
from tests.models.test_providers import listed
from tests.ui.test_roles import Tab
from ui.shell.model_picker import running_here


@pytest.fixture
def asking(monkeypatch):
    running_here.clear()
    yield lambda: Tab(monkeypatch).open("trace").press("ask.open")
    running_here.clear()


def use(tab, title):
    tab.app.button(key=f"first-{title}").click()
    return tab.run()


def test_the_recommended_model_is_said_to_be_untried_and_granite_stands_behind_it(
    asking, monkeypatch
):
    tab = asking()
    assert "has not run it" in tab.words and "go to Google" in tab.words
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=5e9))
    assert "needs 6.0 GB of memory" in use(tab, "Qwen").words
    assert tab.visitor.choice.typed_model(BUILTIN) == BUILTIN_QWEN
    tab.app.button(key="granite-ask").click()
    label = tab.run().app.button(key="submit-question").label
    assert label == text("ask.download_and_ask", "en", size="2.7 GB")


def test_granite_is_offered_on_the_page_where_qwens_download_fails(asking, hub, monkeypatch):  # noqa: F811
    hub.refusals[QWEN.repo] = (403, {})
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=16e9))
    tab = use(asking(), "Qwen")
    tab.app.checkbox[0].uncheck()  # the embedder
    tab.app.text_input(key="question").set_value("Which laws?")
    tab.app.button(key="submit-question").click()
    runner.finish(tab.run().visitor.live)
    assert "status 403" in tab.run().words
    tab.app.button(key="granite-retry").click()
    assert "2.7 GB" in tab.run().app.button(key="retry").label


def test_whoever_has_granite_is_not_asked(asking):
    GRANITE.gguf.parent.mkdir()
    GRANITE.gguf.touch()
    assert asking().app.button(key="submit-question").label == text("ask.ask", "en")


@pytest.mark.parametrize(
    ("models", "picked"), [(["a:cloud", "b:20b-cloud", "c:4b"], "c:4b"), (["a:cloud"], "")]
)
def test_a_cloud_model_is_labelled_and_never_picked(asking, server, monkeypatch, models, picked):
    server.pages = {"/v1/models": listed(*models)}
    monkeypatch.setenv("RAG_LAB_OLLAMA_URL", server.url)
    tab = use(asking(), "Ollama")
    assert tab.visitor.choice.typed_model("ollama") == picked
    options = tab.find("selectbox", "sidebar.model_name").options
    assert options[0] == "a:cloud (on Ollama's servers)"
