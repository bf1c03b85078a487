import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from core.base.paths import ROOT
from core.base.pinned_models import GRANITE
from core.cli.main import commands
from core.course.folder import shipped
from core.course.recordings import agent_key, find_recording
from core.experiments.catalogue import EXPERIMENTS, experiment_named
from core.experiments.claims import temperature
from core.experiments.matching import recorded
from core.models.settings import from_environment
from core.runs.run import read_run
from launch import serve
from scripts.app_in_browser import free_port
from tests.base.test_downloads import point_at
from tests.conftest import KEY, clean_environment
from tests.openai_server import Failure, Silence, action, final, picking_the_first_tool

USA = action("usa_ict", "main laws")


def test_only_a_users_own_documents_get_the_extra_help(rag_lab, server, monkeypatch, tmp_path):
    monkeypatch.setenv("RAG_LAB_PROMPT", "small")
    monkeypatch.setenv("RAG_LAB_EMBEDDINGS", "test-embedder")
    (file := tmp_path / "notes.txt").write_text("The library opens at nine.", encoding="utf-8")
    specs = []
    for source in ((), ("--source", "notes", str(file), "Notes.")):
        server.script(final("Nine."))
        specs.append(json.loads(rag_lab("ask", "When?", "--json", *source)[1])["spec"])
    assert [spec.get("extra_help") for spec in specs] == [None, True]


def test_ask_prints_each_step_with_its_author(rag_lab, server, downloaded):
    server.script(USA, final("The \x1b[31mTelecommunications Act."))
    status, out, _ = rag_lab("ask", "Which laws?")
    assert status == 0
    assert "[model] Action: usa_ict\n[model] Action Input: main laws\n[tool]  Observation: " in out
    assert out.endswith("[model] Final Answer: The [31mTelecommunications Act.\n")
    assert server.keys == [f"Bearer {KEY}"] * 2


def test_ask_on_a_users_own_files(rag_lab, server, downloaded):
    Path("도서관 안내.TXT").write_bytes("연체료는 하루에 100원입니다.".encode("cp949"))
    server.script(action("library", "연체료"), final("100원"))
    source = ("--source", "library", "도서관 안내.TXT", "도서관 {안내}")
    status, out, _ = rag_lab("ask", "연체료는?", *source, "--json")
    run = json.loads(out)
    assert (status, run["format"], run["ending"], run["answer"]) == (0, 1, "answered", "100원")
    assert [tool["name"] for tool in run["spec"]["tools"]] == ["library"]
    (passage,) = run["events"][2]["sources"]
    assert (passage["file"], passage["page"]) == ("도서관 안내.TXT", 1)
    assert "description: 도서관 {안내}" in server.requests[0]["messages"][0]["content"]


@pytest.mark.parametrize(
    ("options", "reply", "ending"),
    [
        ((), Failure(401, KEY), "provider_error"),
        (("--timeout", "0.2"), Silence(), "provider_error"),
        (("--max-steps", "1"), action("usa_ict", "more"), "step_limit"),
    ],
)
def test_a_failed_run_is_still_a_run(rag_lab, server, downloaded, options, reply, ending):
    server.script(USA, reply)
    status, out, errors = rag_lab("ask", "Laws?", "--tool", "usa_ict", "--json", *options)
    assert (status, read_run(out.encode()).ending) == (1, ending)
    assert errors.splitlines()[-1].startswith(ending)
    assert KEY not in out + errors


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (("ask", "  "), "empty"),
        (("ask", "x" * 2001), "limit is 2000"),
        (("ask", "Hi", "--source", "a", "none.pdf", "d"), "not found"),
        (("ask", "Hi", "--source", "내 문서", "a.txt", "d"), "cannot be a tool name"),
        (("ask", "Hi", *("--source", "a", "a.txt", "d") * 2), "Two tools"),
        (("ask", "Hi", "--max-steps", "-1"), "--max-steps"),
        (("ask", "Hi", "--timeout", "nan"), "--timeout"),
        (("search", "a.txt", "x", "-k", "0"), "-k"),
        (("search", ".", "x"), "not found"),
        (("tool", "google", "x"), "japan_ict, usa_ict"),
    ],
)
def test_bad_input_exits_2_before_any_request(rag_lab, server, arguments, told):
    Path("a.txt").write_text("Some text.", encoding="utf-8")
    status, out, errors = rag_lab(*arguments)
    assert (status, out, server.requests) == (2, "", [])
    assert told in errors


def test_search(rag_lab, downloaded):
    report = str(ROOT / "assets/courses/ict/en/japan_ict.pdf")
    status, out, _ = rag_lab("search", report, "Rapidus factory", "LINE", "-k", "2", "--json")
    first, second = json.loads(out)
    assert (status, first["query"], len(first["hits"])) == (0, "Rapidus factory", 2)
    assert (first["hits"][0]["page"], second["hits"][0]["page"]) == (6, 8)
    assert (first["hits"][0]["file"], "Chitose" in first["hits"][0]["text"]) == (
        "japan_ict.pdf",
        True,
    )


def test_a_sample_tool_works_offline_and_says_how(rag_lab, monkeypatch):
    point_at(free_port(), monkeypatch)
    status, out, errors = rag_lab("tool", "japan_ict", "Rapidus factory")
    assert (status, out[:19], "BM25" in errors) == (0, "[japan_ict.pdf p.6]", True)


def test_record_keeps_any_result_and_resumes_after_a_fault(
    rag_lab, server, downloaded, monkeypatch
):
    monkeypatch.setenv("RAG_LAB_CONCURRENCY", "1")
    only = ("record", "--scene", "trace", "--language", "en")
    server.script("a", "b", "c", otherwise=lambda request: Failure(401))
    assert rag_lab(*only)[0] == 1
    server.script(final("Two."), final("Three."))
    status, out, _ = rag_lab(*only)
    assert (status, out) == (0, "trace (en): 2 of 3 runs are new\n")
    assert find_recording(agent_key("cooperation", "en")).ending == "format_limit"
    assert find_recording(agent_key("compare", "en")).answer == "Two."


def test_doctor(rag_lab, server, home):
    server.script("OK", Failure(401))
    status, out, _ = rag_lab("doctor")
    assert (status, "test-model replied" in out, "not downloaded yet" in out) == (0, True, True)
    status, out, _ = rag_lab("doctor", "--json")
    assert (status, json.loads(out)["checks"][-1]["status"]) == (1, "failed")
    assert not (home / "models").exists()


def test_doctor_prepares_every_index(rag_lab, server, downloaded, python_built, home):
    server.script("OK")
    assert rag_lab("doctor", "--prepare")[0] == 0
    assert len(list(home.glob("indexes/*/chroma.sqlite3"))) == 4


@pytest.mark.parametrize(
    ("variables", "provider", "style"),
    [
        ({}, "builtin", "small"),
        ({"OPENAI_API_KEY": KEY}, "openai", "standard"),
        ({"OPENAI_API_KEY": KEY, "RAG_LAB_MODEL": "builtin"}, "builtin", "small"),
        ({"OPENAI_API_KEY": KEY, "RAG_LAB_MODEL": "builtin-large"}, "builtin", "small"),
        ({"OPENAI_BASE_URL": "http://127.0.0.1:1", "RAG_LAB_PROMPT": "small"}, "endpoint", "small"),
        (
            {"OPENAI_BASE_URL": "http://127.0.0.1:1", "RAG_LAB_MODEL": "x.gguf"},
            "endpoint",
            "standard",
        ),
        ({"RAG_LAB_MODEL": "x.GGUF", "OPENAI_API_KEY": " "}, "builtin", "small"),
    ],
)
def test_the_environment_chooses_the_model(monkeypatch, variables, provider, style):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    settings = from_environment()
    assert (settings.provider, settings.style, KEY in repr(settings)) == (provider, style, False)


@pytest.mark.parametrize(
    ("name", "value"),
    [("RAG_LAB_PROMPT", "big"), ("OPENAI_BASE_URL", "localhost:1"), ("OPENAI_API_KEY", "sk-키")],
)
def test_a_bad_setting_is_bad_input(rag_lab, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert rag_lab("ask", "Hi")[0] == 2


def test_a_korean_windows_console_and_a_powershell_env_file(server, home, downloaded):
    Path(".env").write_text(f"OPENAI_BASE_URL={server.url}\r\nRAG_LAB_MODEL=m\r\n", "utf-16")
    server.script(final("답 \U0001f600"))
    done = subprocess.run(
        [sys.executable, ROOT / "launch.py", "ask", "Hi", "--json"],
        env=clean_environment(home) | {"PYTHONIOENCODING": "cp949"},
        capture_output=True,
    )
    assert (done.returncode, json.loads(done.stdout)["answer"]) == (0, "답 \U0001f600"), done.stderr


def test_the_docs_name_every_option():
    manual = (ROOT / "docs" / "commands.md").read_text("utf-8")
    for name, command in (commands.commands | {"serve": serve}).items():
        row = next(line for line in manual.splitlines() if line.startswith(f"| `rag-lab {name}"))
        options = {flag for p in command.params for flag in p.opts if flag.startswith("-")}
        assert set(re.findall(r"(?<=\[)--?[a-z-]+", row)) == options


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_is_read_from_recordings_with_no_model(rag_lab, server, name):
    status, out, _ = rag_lab("experiment", name, "--json", "--csv", "결과.csv")
    conditions = json.loads(out)["conditions"]
    assert (status, server.requests) == (0, [])
    for each in conditions:
        assert each["n"] == len(experiment_named(name, "en", shipped()).questions)
        assert 0 <= each["low"] <= each["correct"] / each["n"] <= each["high"] <= 1
    with Path("결과.csv").open(encoding="utf-8-sig", newline="") as sheet:
        outcomes = [row["outcome"] for row in csv.DictReader(sheet)]
    assert outcomes.count("right") == sum(each["correct"] for each in conditions)


def test_a_live_experiment_names_its_calls_first_and_fails_plainly(rag_lab, server):
    server.script(otherwise=picking_the_first_tool)
    status, out, errors = rag_lab("experiment", "overlap", "--live")
    assert (status, errors.splitlines()[0], len(server.requests)) == (0, "Model calls: 48.", 48)
    assert re.search(r"overlap +3 / 12", out)
    server.script(otherwise=lambda request: Failure(401))
    status, out, errors = rag_lab("experiment", "cot", "--live", "--json")
    direct = json.loads(out)["conditions"][0]
    assert (status, direct["n"], "rejected the API key" in errors) == (1, 0, True)


def test_an_instructors_recordings_replace_a_shipped_set_only_when_whole(rag_lab, server):
    only = ("record", "--scene", "temperature", "--language", "ko")
    samples = temperature.samples("ko", shipped())
    server.script(*[action("usa_ict", "x")] * 4, otherwise=lambda request: Failure(401))
    assert (rag_lab(*only)[0], recorded(samples).models) == (1, GRANITE.name)
    server.script(otherwise=picking_the_first_tool)
    assert (rag_lab(*only)[0], recorded(samples).models) == (0, "test-model")
    server.script()
    assert (rag_lab(*only)[0], server.requests) == (0, [])
