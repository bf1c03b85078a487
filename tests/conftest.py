import contextlib
import os
import shutil
import tempfile
from functools import cache, partial
from pathlib import Path
from pkgutil import resolve_name

import platformdirs
import pytest
from hatchling.builders.wheel import WheelBuilder
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from core.agent.own_code import interpreter
from core.base.downloads import download
from core.base.paths import ROOT
from core.base.pinned_models import EMBEDDERS, GPT2_VOCABULARY, RERANKER
from core.cli.main import run_command
from core.course import current, recordings
from core.models.settings import Endpoint, Settings
from core.running import runner
from core.running.specs import new_spec
from core.visitors import database
from tests.openai_server import OpenAIServer

KEY = "sk-test-0123456789abcdef"
NO_LOCAL_SERVERS = {"RAG_LAB_OLLAMA_URL": "off", "RAG_LAB_LMSTUDIO_URL": "off"}
# Downloaded models are kept between test runs, apart from the user's own data.
CACHE = platformdirs.user_cache_path("agentic-rag-lab-tests", ensure_exists=True)
MODEL_LOADERS = (
    "core.retrieval.split:encoding",
    "core.retrieval.embeddings:_local_embedder",
    "core.small_model.reranker:_loaded_once",
)

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
hypothesis_settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="Run the tests that are marked slow too.")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--all"):
        slow = {item for item in items if item.get_closest_marker("slow")}
        config.hook.pytest_deselected(items=list(slow))
        items[:] = [item for item in items if item not in slow]


def clean_environment(home):
    """No key or model of the developer's can reach a test."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("OPENAI_", "RAG_LAB_"))}
    return kept | NO_LOCAL_SERVERS | {"RAG_LAB_HOME": str(home), "LC_ALL": "C.UTF-8"}


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    """An empty data folder, with Hangul and a space in its path, as students have."""
    with tempfile.TemporaryDirectory(
        prefix="내 폴더 ", dir=CACHE, ignore_cleanup_errors=True
    ) as name:
        environment = clean_environment(name)
        for variable in set(os.environ) - set(environment):
            monkeypatch.delenv(variable)
        for variable in ("RAG_LAB_HOME", "LC_ALL", *NO_LOCAL_SERVERS):
            monkeypatch.setenv(variable, environment[variable])
        monkeypatch.chdir(tmp_path)
        # A process remembers damaged files, and would report an earlier test's.
        database.losses.clear()
        recordings.damaged.clear()
        monkeypatch.setattr(current, "_taught", [])
        yield Path(name)


@pytest.fixture(scope="session")
def cached_models():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAG_LAB_HOME", str(CACHE))
        return [download(model) for model in (GPT2_VOCABULARY, *EMBEDDERS.values(), RERANKER)]


@pytest.fixture(scope="session")
def loaded_models():
    return {}


@pytest.fixture
def downloaded(home, cached_models, loaded_models, monkeypatch):
    """The vocabulary, the embedders and the reranker are there.

    Every test has them in a new folder, so each would load them and embed the same reports again.
    Here a model is loaded once, and embeds a text once.
    """
    for folder in cached_models:
        shutil.copytree(folder, home / "models" / folder.name, copy_function=os.link)

    def once(load, *arguments):
        name = arguments[-1].name  # of the model's folder
        if name not in loaded_models:
            model = loaded_models[name] = load(*arguments)
            if hasattr(model, "token_vectors"):
                model.token_vectors = cache(model.token_vectors)
        return loaded_models[name]

    for loader in MODEL_LOADERS:
        monkeypatch.setattr(loader.replace(":", "."), partial(once, resolve_name(loader)))


@pytest.fixture(scope="session")
def cached_python():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAG_LAB_HOME", str(CACHE))
        return interpreter.build()


@pytest.fixture
def python_built(home, cached_python):
    """The Python that runs a learner's code is there."""
    (home / "sandbox").mkdir()
    interpreter.compiled_file().hardlink_to(cached_python)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A folder with the real wheel unpacked in it, as in site-packages."""
    built, site = tmp_path_factory.mktemp("wheel"), tmp_path_factory.mktemp("site")
    with contextlib.chdir(ROOT):
        (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(built), versions=["standard"])
    shutil.unpack_archive(wheel, site, "zip")
    return site


@pytest.fixture
def server():
    with OpenAIServer() as running:
        yield running
        running.shutdown()


@pytest.fixture
def settings(server):
    return Settings("endpoint", "test-model", Endpoint(server.url, KEY))


@pytest.fixture
def ask(server, settings):
    """Run the real agent on the sample reports, against scripted replies."""

    def run(*replies, question="What are the main ICT policies?", strategy="react", **changes):
        server.script(*replies)
        spec = new_spec(question, settings, strategy=strategy, embeddings=False)
        return runner.finish(runner.start(spec.changed(**changes), settings))

    return run


@pytest.fixture
def rag_lab(server, monkeypatch, capsys):
    """Runs a command against the local server, and returns (status, output, errors)."""
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("RAG_LAB_MODEL", "test-model")
    return lambda *arguments: (run_command(arguments), *capsys.readouterr())


def texts(run, kind):
    return [event.text for event in run.events if event.kind == kind]
