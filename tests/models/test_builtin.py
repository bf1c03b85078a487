"""The built-in model's whole path, with a model that is small enough for a test."""

import dataclasses
import inspect
import json
import os
import subprocess
import sys
import zlib
from importlib.metadata import version
from pathlib import Path

import httpx2
import ml_dtypes
import numpy as np
import psutil
import pytest
from gguf import GGUFReader
from safetensors.numpy import save_file

from core.base.messages import BadInputError, quietly
from core.base.paths import ROOT
from core.base.pinned_models import HubFile, HubModel
from core.course.folder import shipped
from core.experiments.batch import Batch
from core.experiments.bench.design import example
from core.experiments.claims import temperature
from core.models.builtin import server
from core.models.builtin.convert import convert
from core.models.settings import Settings
from core.running import runner
from core.running.first_steps import BUILTIN_TOP
from core.running.specs import new_spec
from core.runs.probabilities import chance_of_slip
from tests.conftest import CACHE

SMOLLM = HubModel(
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    (
        HubFile(
            "config.json", 861, "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"
        ),
        HubFile(
            "tokenizer.json",
            2_104_556,
            "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
        ),
        HubFile(
            "tokenizer_config.json",
            3_764,
            "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df",
        ),
        HubFile(
            "model.safetensors",
            269_060_552,
            "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
        ),
    ),
)
reads_long_prompts = pytest.mark.slow  # Even this model takes many seconds over one.


@pytest.fixture(scope="module")
def gguf():
    """It is kept until the converter changes, so that today's converter is the one tested."""
    converter = Path(inspect.getfile(convert)).read_bytes() + version("gguf").encode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAG_LAB_HOME", str(CACHE / f"converted-{zlib.crc32(converter):08x}"))
        path = server.install_from_weights(SMOLLM)
        assert (SMOLLM.folder.exists(), SMOLLM.bytes_missing()) == (False, 0)
    yield path
    server.shut_down()


def run_on(gguf, question, strategy, /, **changes):
    settings = Settings(model=str(gguf))
    spec = new_spec(question, settings, strategy=strategy, embeddings=False)
    return runner.finish(runner.start(spec.changed(**changes), settings))


def test_the_converted_model_still_knows_things(gguf):
    endpoint = server.serve(gguf).endpoint()
    request = {"prompt": "The capital of France is", "max_tokens": 4, "temperature": 0}
    headers = {"authorization": f"Bearer {endpoint.key}"}
    url = f"{endpoint.url}/completions"
    assert "Paris" in httpx2.post(url, json=request, headers=headers, timeout=60).text
    assert httpx2.post(url, json=request).status_code == 401
    assert endpoint.url.startswith("http://127.0.0.1:")


def write_tiny_model(folder):
    """The files that a publisher gives, for a model of one tensor, which is returned."""
    weights = np.linspace(-1, 1, 64).reshape(2, 32).astype(ml_dtypes.bfloat16)
    save_file({"model.embed_tokens.weight": weights}, folder / "model.safetensors")
    sizes = {"num_hidden_layers": 1, "num_attention_heads": 1, "num_key_value_heads": 1}
    files = {
        "config": {"model_type": "granite", "hidden_size": 32, "vocab_size": 2, **sizes},
        "tokenizer": {"added_tokens": [], "model": {"vocab": {"a": 0, "b": 1}, "merges": ["a b"]}},
        "tokenizer_config": {"chat_template": "-"},
    }
    for name, fields in files.items():
        (folder / f"{name}.json").write_text(json.dumps(fields), "utf-8")
    return weights


def test_16_bits_keep_the_published_weights(tmp_path):
    weights = write_tiny_model(tmp_path)
    convert(tmp_path, tmp_path / "model.gguf", quietly, bits=16)
    (tensor,) = GGUFReader(tmp_path / "model.gguf").tensors
    assert (tensor.tensor_type.name, tensor.data.tobytes()) == ("BF16", weights.tobytes())


@reads_long_prompts
def test_later_steps_reuse_the_prompt_cache(gguf):
    run = run_on(gguf, "What are Japan's main laws?", "react", max_tokens=40, max_steps=1)
    first, second = run.calls[:2]
    assert first.reply.startswith("Thought: I need (1)")
    assert run.spec.model.name == "SmolLM2-135M-Instruct"
    assert second.cached_tokens >= first.input_tokens - 4
    assert str(gguf.parent) not in run.to_json()


@reads_long_prompts
def test_a_new_server_need_not_read_the_examples_again(gguf, home):
    def cached_at_first_step():
        server.shut_down()
        return run_on(gguf, "Laws?", "react", max_tokens=2).calls[0].cached_tokens

    assert cached_at_first_step() == 0
    assert cached_at_first_step() > 500
    (kept,) = home.glob("prompt-cache/*")
    kept.write_bytes(kept.read_bytes()[:1000])
    assert cached_at_first_step() == 0


@reads_long_prompts
def test_the_server_takes_the_grammar_for_tools_with_any_arguments(gguf):
    bench, settings = example("en"), Settings(model=str(gguf))
    spec = bench.spec(bench.run_keys()[0], settings, {})
    system, *_, tools = spec.prompt.messages  # The worked examples would only take time to read.
    spec = spec.changed(prompt=spec.prompt.changed(messages=(system, tools)), max_tokens=8)
    run = runner.finish(runner.start(spec, settings))
    assert run.ending in ("first_step", "answered"), run.reason
    assert '"search_kb" | "search_tickets"' in run.calls[0].request["grammar"]


@reads_long_prompts
def test_a_batch_shares_the_server_and_gets_each_tokens_probabilities(gguf):
    batch = Batch(
        temperature.Temperature(
            "en", ("t0.0",), temperature.whole_set("en", shipped()).questions[:2]
        )
    )
    batch.start(Settings(model=str(gguf), prompt="standard", concurrency=2))
    batch.wait()
    calls = [run.calls[-1] for run in batch.results().runs.values()]
    assert {call.request["id_slot"] for call in calls} == {0, 1}
    (token,) = (call.tokens[0] for call in calls if call.tokens)
    assert len(token.top) + sum(count for _, count in token.rest) == BUILTIN_TOP
    assert chance_of_slip(token, 2) > chance_of_slip(token, 1) > 0


def test_a_real_full_context(gguf):
    run = run_on(gguf, "Hi", "plain", question="1 2 3 " * 3000, tools=())
    assert run.ending == "context_full"


def test_a_server_that_dies_in_mid_run_ends_that_run_and_is_replaced(gguf):
    settings, dead = Settings(model=str(gguf)), server.serve(gguf).process
    spec = new_spec("Tell a very long story.", settings, strategy="plain", embeddings=False)
    live = runner.start(spec.changed(tools=()), settings)
    next(now for now in runner.follow(live) if now.call and now.call.reply)
    dead.kill()
    dead.wait()
    assert runner.finish(live).ending == "provider_error"
    assert run_on(gguf, "Say hello.", "plain", tools=(), max_tokens=4).calls[0].reply


def test_the_server_ends_with_the_app_even_if_that_is_killed(gguf, home):
    os.link(gguf, home / "모델.gguf")
    script = (
        "import sys, pathlib; from core.models.builtin.server import serve;"
        "s = serve(pathlib.Path(sys.argv[1])); s.endpoint();"
        "print(s.process.pid, flush=True); input()"
    )
    command = [sys.executable, "-c", script, home / "모델.gguf"]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as app:
        child = psutil.Process(int(app.stdout.readline()))
        app.kill()
    assert psutil.wait_procs([child], timeout=30)[1] == [] or child.status() == psutil.STATUS_ZOMBIE


def test_files_that_are_no_model():
    settings = Settings(model="notes.gguf")
    with pytest.raises(BadInputError, match="not found"):
        settings.check()
    Path("notes.gguf").write_bytes(b"hello")
    with pytest.raises(BadInputError, match="not a GGUF"):
        settings.check()
    Path("cut.gguf").write_bytes(b"GGUF\x03")
    run = run_on(dataclasses.replace(settings, model="cut.gguf").gguf, "Hi", "plain")
    assert run.problem.key == "problem.server_failed"
