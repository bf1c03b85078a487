"""The try-out, with the real search and a scripted model."""

import json
import tomllib
from dataclasses import replace

import pytest

from core.base.background_task import Task
from core.base.paths import ROOT
from core.experiments import try_out
from tests.openai_server import Failure, Silence, action, final


@pytest.fixture(autouse=True)
def cheap_embedder(monkeypatch):
    monkeypatch.setenv("RAG_LAB_EMBEDDINGS", "the-servers")


def questions(language):
    return tomllib.loads((try_out.SETS / language / "questions.toml").read_text("utf-8"))[
        "question"
    ]


def knowing(language, but_for=()):
    """Searches the right sources and gives every fact, except for the questions numbered so."""

    def reply(request):
        prompt = "\n".join(turn["content"] for turn in request["messages"])
        number, asked = next(p for p in enumerate(questions(language)) if p[1]["text"] in prompt)
        for tool in asked["tools"]:
            if f"Action: {tool}" not in prompt:
                return action(tool, asked["text"])
        facts = [] if number in but_for else [fact[0] for fact in asked["facts"]]
        return final(
            " ".join(["문서에 적힌 답은 이렇습니다" if language == "ko" else "It is", *facts])
        )

    return reply


def test_the_score_stands_beside_granites_with_each_miss(rag_lab, server, downloaded):
    server.script(otherwise=knowing("ko", but_for=[0]))
    status, out, errors = rag_lab("doctor", "--try-out", "--language", "ko", "--json")
    result = json.loads(out)
    assert (status, result["correct"], result["n"], result["granite"]) == (0, 9, 10, 3)
    (miss,) = result["misses"]
    assert (miss["question"], miss["why"]) == (
        questions("ko")[0]["text"],
        "The answer lacks: 젖샘방",
    )
    assert result["model"] == "test-model" and "Question 10 of 10" in errors


def test_a_providers_failure_is_no_score(rag_lab, server, downloaded):
    server.script(otherwise=lambda request: Failure(401))
    status, out, errors = rag_lab("doctor", "--try-out", "--json")
    assert (status, json.loads(out)["n"], json.loads(out)["granite"]) == (1, 0, None)
    assert "rejected the API key" in errors


def test_stopping_it_hangs_up_and_asks_no_more(server, settings, downloaded):
    server.script(silence := Silence(), otherwise=lambda request: Silence())
    task = Task(lambda progress: try_out.try_out(replace(settings, embeddings=""), "en", progress))
    assert silence.reached.wait(60)
    task.cancel()
    task.wait()
    assert silence.hung_up.wait(60) and task.result is None
    assert len(server.requests) <= settings.at_once


@pytest.mark.parametrize(("language", "name"), [("en", "English"), ("ko", "Korean")])
def test_granites_figure_is_the_measured_one(language, name):
    row = f"| {name} | {try_out.GRANITES_PASSES[language]} of {len(questions(language))} |"
    assert row in (ROOT / "docs" / "measurements.md").read_text("utf-8")
    assert len(questions(language)) == try_out.QUESTIONS
