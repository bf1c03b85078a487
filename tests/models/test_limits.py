"""Refusals are adapted to and remembered, and what a server does in silence is noticed."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from core.models.cut_prompts import PromptWatch
from core.models.limits import Limits
from core.models.listing import list_models
from core.models.providers import PROVIDERS
from core.models.settings import Endpoint
from tests.conftest import KEY
from tests.models.conftest import notices
from tests.openai_server import Failure, Stream, final

SENT = {"temperature": 1.5, "stop": ["x"], "max_tokens": 900, "logprobs": True, "top_logprobs": 20}
GONE = None


@pytest.mark.parametrize(
    ("said", "change"),
    [
        (
            "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
            {"max_tokens": GONE, "max_completion_tokens": 900},
        ),
        ("max_tokens must be less than or equal to 512", {"max_tokens": 512}),
        ("Invalid value for 'top_logprobs': must be less than or equal to 5.", {"top_logprobs": 5}),
        ("top_logprobs must be between 0 and 10", {"top_logprobs": 10}),
        ("Requested logprobs of 20, which is greater than max allowed: 8", {"top_logprobs": 8}),
        ("Invalid top_logprobs", {"top_logprobs": 5}),
        ("`top_logprobs` is not supported with this model", {"logprobs": GONE}),
        ("temperature: range: 0..1", {"temperature": 1}),
        ("'temperature' does not support 1.5. Only the default (1) is.", {"temperature": GONE}),
        ("temperature is not supported while reasoning", {"reasoning_effort": "none"}),
        ("Invalid request: it was stopped by a filter", {}),
    ],
)
def test_a_refusal_gives_the_nearest_request_that_is_taken(said, change):
    limits = Limits()
    limits.learn(said, SENT)
    assert limits.adapt(SENT) == {n: v for n, v in (SENT | change).items() if v is not GONE}


def test_a_students_cap_is_never_dropped():
    limits = Limits(refused={"max_tokens", "max_completion_tokens"})
    assert limits.adapt({"max_tokens": 9}) == {}
    assert limits.adapt({"max_tokens": 9}, must_cap=True) == {"max_completion_tokens": 9}


def test_a_refusal_is_met_once_for_each_model_and_told_in_every_run(
    server, settings, run_with, home
):
    def reply(request):
        return Failure(400, "'stop' is not supported") if "stop" in request else final("So.")

    def requests_for(model):
        server.script(otherwise=reply)
        run = run_with(on=replace(settings, model=model))
        assert (run.answer, notices(run)) == ("So.", ["refused_stop"])
        return len(server.requests)

    assert [requests_for(model) for model in ("one", "one", "other")] == [2, 1, 2]
    for file in (home / "model-limits").iterdir():
        assert KEY not in file.read_text()
        shutil.copy(Path(__file__).parents[1] / "data" / "model-limits-format-1.json", file)
    assert requests_for("one") == 1
    for file in (home / "model-limits").iterdir():
        file.write_text('{"refus')
    assert requests_for("one") == 2


def test_a_refusal_that_was_misread_is_not_remembered(server, run_with):
    server.script(*[Failure(400, "Invalid account. Please stop.")] * 2, final("So."))
    assert run_with().problem.key == "problem.rejected"
    assert (notices(run_with()), "stop" in server.requests[-1]) == ([], True)


def test_a_model_that_is_seen_to_reason_is_asked_not_to(server, run_with):
    server.script(Stream(final("So."), reasoning="Hm."), final("So."))
    run_with(), run_with()
    assert [request.get("reasoning_effort") for request in server.requests] == [None, "none"]


@pytest.mark.parametrize(
    ("requests", "cut"),
    [
        ([(3000, 3900)], False),
        ([(3000, 4096)], True),
        ([(3000, 2050)], True),
        ([(1000, 1400), (2000, 2800), (2010, 2812)], False),
        ([(1000, 2500), (2000, 2700)], True),  # Whole messages were left out.
    ],
)
def test_a_cut_prompt_is_known_by_the_count_of_tokens(requests, cut):
    watch = PromptWatch()
    seen = [watch.was_cut([{"content": "word " * words}], tokens) for words, tokens in requests]
    assert seen == [False] * (len(seen) - 1) + [cut]


@pytest.mark.parametrize(
    "pasted",
    ["  {}\n", '"{}"', "'{}' ", "\u201c{}\u201d", "Bearer {}", 'OPENAI_API_KEY="{}"', "\ufeff{}"],
)
def test_a_key_works_as_it_is_pasted(pasted):
    assert Endpoint("http://127.0.0.1:1", pasted.format(KEY)).key == KEY


@pytest.mark.parametrize(
    ("base", "typed"),
    [
        ("/v1", ""),
        ("/v1", "/v1/ "),
        ("/v1", "/v1/chat/completions"),
        ("/", ""),
        ("/", "/v1"),
        ("/lab/v1", "/lab"),
    ],
)
def test_a_url_works_with_or_without_v1(server, settings, run_with, base, typed):
    server.base, server.pages = base, {f"{base.rstrip('/')}/models": {"data": [{"id": "m"}]}}
    server.script(final("So."))
    endpoint = Endpoint(server.url.removesuffix("/v1") + typed, KEY)
    assert run_with(on=replace(settings, endpoint=endpoint)).answer == "So."
    assert (list_models(endpoint), server.keys) == (["m"], [f"Bearer {KEY}"])


def test_a_hosted_providers_address_is_put_right():
    for typed in ("", "/v1", "/v1beta/openai/", "/v1beta/openai/v1"):
        url = f"https://generativelanguage.googleapis.com{typed}"
        assert Endpoint(url).url == PROVIDERS["gemini"].url
