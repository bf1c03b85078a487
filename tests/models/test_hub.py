"""Models from the hub, against a local one."""

import hashlib
import shutil
from dataclasses import replace
from types import SimpleNamespace

import psutil
import pytest
from gguf import GGUFReader, GGUFWriter, PoolingType
from huggingface_hub import constants
from tenacity import wait_none

from core.base import downloads, pinned_models
from core.base.messages import LabError
from core.base.pinned_models import GRANITE, GRANITE_LARGE, GRANITE_WEIGHTS, HubFile
from core.cli.main import run_command
from core.models import hub as hub_models
from core.models.builtin import server
from core.models.settings import BUILTIN_QWEN, Settings, from_environment
from core.running import runner
from core.running.specs import new_spec
from tests.hub_server import HubServer
from tests.models.test_builtin import gguf, write_tiny_model  # noqa: F401

FILE = "some/repo/model-Q8_0.gguf"
OWN = Settings(model=f"hf:{FILE}")


@pytest.fixture
def hub(monkeypatch):
    with HubServer() as running:
        template = running.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(downloads._resume.retry, "wait", wait_none())
        monkeypatch.setattr(server, "check_llama_cpp", lambda: None)  # It takes a process.
        monkeypatch.setattr(hub_models, "_found", {})
        monkeypatch.setattr(hub_models, "_failed", {})
        yield running
        running.shutdown()


@pytest.fixture
def header(tmp_path):
    """A GGUF file with no weights."""

    def write(template="{{ messages }}", *, embeds=False):
        writer = GGUFWriter(tmp_path / "header.gguf", "llama")
        if embeds:
            writer.add_pooling_type(PoolingType.LAST)
        if template:
            writer.add_chat_template(template)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.close()
        return (tmp_path / "header.gguf").read_bytes()

    return write


def ask(settings, strategy="plain"):
    spec = new_spec("Say hello.", settings, strategy=strategy, embeddings=False)
    tools = () if strategy == "plain" else spec.tools
    return runner.finish(runner.start(spec.changed(tools=tools, max_tokens=4), settings))


def test_a_real_model_is_resumed_checked_run_and_never_fetched_again(hub, gguf):  # noqa: F811
    hub.files[FILE] = gguf.read_bytes()
    hub.on_the_way = lambda data: data[: 1 << 20]
    assert ask(OWN).problem.key == "problem.no_network"
    assert not OWN.hub_model.gguf.exists()

    hub.on_the_way = lambda data: data
    run = ask(OWN)
    assert run.calls[0].reply and (run.spec.model.name, OWN.style) == ("model-Q8_0", "standard")
    assert hub.starts == [megabytes << 20 for megabytes in range(5)]

    hub.asked.clear()
    hub_models._found.clear()  # as after a restart
    assert ask(OWN, "tool-calling").problem.key == "problem.no_tool_calls"
    assert hub.asked == []
    server.shut_down()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("hf:no/such/model.gguf", "no public repository"),
        ("hf:some/repo/other.gguf", "the file some/repo/other.gguf is not"),
        ("hf:gated/repo/model.gguf", "is gated"),
        ("hf:some/repo/big-00001-of-00002.gguf", "one part of a model"),
        ("hf:some/repo", "hf:OWNER/REPO/FILE.gguf"),
        ("hf:some/re--po/model.gguf", "hf:OWNER/REPO/FILE.gguf"),
        ("hf:some/repo/../../model.gguf", "hf:OWNER/REPO/FILE.gguf"),
        ("hf:some/repo/model.safetensors", "hf:OWNER/REPO/FILE.gguf"),
    ],
)
def test_a_bad_name_gets_one_message_and_no_download(hub, home, monkeypatch, capsys, name, cause):
    hub.files[FILE], hub.refusals["gated/repo"] = b"GGUF", (401, {"x-error-code": "GatedRepo"})
    monkeypatch.setenv("RAG_LAB_MODEL", name)
    assert run_command(["doctor", "--prepare"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and not (home / "models").exists()


def test_a_file_that_is_no_chat_model_or_was_altered_is_not_kept(hub, header, home):
    for data in (header(None), header(embeds=True), b"<html>"):
        hub_models._found.clear()
        hub.files[FILE] = data
        assert ask(OWN).problem.key == "problem.no_chat_model"
    hub.on_the_way = bytes.upper
    assert ask(OWN).problem.key == "problem.download_damaged"
    assert not list(home.glob("models/**/*.gguf*"))


def test_memory_disk_and_a_class_refuse_it_before_it_starts(hub, header, monkeypatch):
    hub.files[FILE] = header()
    with monkeypatch.context() as patch, pytest.raises(LabError, match="of memory"):
        patch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=1e9))
        ask(OWN)
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10))
        assert ask(OWN).problem.key == "problem.no_disk"
    monkeypatch.setattr(pinned_models.downloads, "locked", True)
    assert ask(OWN).problem.key == "problem.download_locked"
    assert hub.asked == [("HEAD", FILE)]


def test_a_model_with_no_pinned_hash_takes_the_hubs_and_needs_no_conversion(hub, header, home):
    hub.files[f"{GRANITE_LARGE.repo}/{GRANITE_LARGE.files[0].name}"] = header()
    assert server.install(GRANITE_LARGE) == home / "models" / "granite-3.3-8b-instruct.gguf"
    assert (GRANITE_LARGE.gguf.read_bytes(), len(hub.starts)) == (header(), 1)


def test_a_file_that_an_earlier_release_converted_is_used(hub, home):
    converted = home / "models" / "granite-3.3-2b-instruct.gguf"
    converted.parent.mkdir()
    converted.write_bytes(b"GGUF")
    assert (server.install(GRANITE), GRANITE.bytes_missing(), hub.asked) == (converted, 0, [])


@pytest.fixture
def with_weights(hub, tmp_path):
    """Granite, with tiny weights that the hub has and a GGUF file that is smaller still."""
    write_tiny_model(tmp_path)
    files = []
    for path in tmp_path.iterdir():
        data = hub.files[f"{GRANITE_WEIGHTS.repo}/{path.name}"] = path.read_bytes()
        files.append(HubFile(path.name, len(data), hashlib.sha256(data).hexdigest()))
    weights = replace(GRANITE_WEIGHTS, files=tuple(files))
    return replace(GRANITE, files=(GRANITE.files[0]._replace(size=9),), weights=weights)


@pytest.mark.parametrize("status", [403, 404])
def test_the_weights_are_converted_where_the_gguf_is_refused(hub, with_weights, status):
    hub.refusals[GRANITE.repo] = (status, {})
    (tensor,) = GGUFReader(server.install(with_weights)).tensors
    assert (tensor.tensor_type.name, hub.asked[0][1].endswith(".gguf")) == ("Q8_0", True)
    assert (GRANITE.bytes_missing(), GRANITE_WEIGHTS.folder.exists()) == (0, False)


def test_a_passing_fault_of_the_hub_fetches_no_weights(hub, with_weights):
    hub.refusals[GRANITE.repo] = (503, {})
    with pytest.raises(LabError, match="status 503"):
        server.install(with_weights)
    assert len(hub.asked) == 1


def test_only_granite_and_a_file_of_ones_own_get_the_help_unasked(monkeypatch):
    styles = {name: Settings(model=name).style for name in ("builtin", "a.gguf", BUILTIN_QWEN)}
    assert list(styles.values()) == ["small", "small", "standard"]
    monkeypatch.setenv("RAG_LAB_MODEL", OWN.model)
    monkeypatch.setenv("RAG_LAB_PROMPT", "small")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://localhost:1/v1")
    assert from_environment().model_spec.provider == "builtin"
    assert from_environment().style == "small"
