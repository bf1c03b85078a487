import dataclasses

import pytest

from core.models.settings import Endpoint
from core.running import runner
from core.running.specs import new_spec
from scripts.app_in_browser import free_port
from tests.conftest import KEY, texts
from tests.openai_server import Failure, Page, Silence, Stream, action, final

SEARCH = action("usa_ict", "main laws")
AT_ONCE = {"retry-after": "0.01"}


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (Failure(401, f"Incorrect API key provided: {KEY}"), "wrong_key"),
        (Failure(429, "You exceeded it.", {"code": "insufficient_quota"}), "no_quota"),
        (
            Failure(404, "The model `x` does not exist", {"code": "model_not_found"}),
            "unknown_model",
        ),
        (Failure(404, 'model "x" not found, try pulling it first'), "unknown_model"),
        (Failure(404, "Not Found"), "not_openai"),
        (Failure(403, f"No access for {KEY} or sk-te***cdef"), "rejected"),
        (Failure(429, "Slow down.", headers={"retry-after": "3600"}), "long_wait"),
        (Stream(final("It is 5"), finish=None), "cut_short"),
        (Stream(final("It is 5"), drop=True), "cut_short"),
        (Stream("", finish="content_filter"), "filtered"),
        (Page("<html>Sign in to the Wi-Fi</html>"), "not_openai"),
    ],
)
def test_a_final_fault_is_named_not_retried_and_keeps_the_steps(ask, server, reply, problem):
    run = ask(SEARCH, reply, final("Never asked."))
    assert (run.ending, run.answer) == ("provider_error", None)
    assert run.problem.key == f"problem.{problem}"
    assert (len(texts(run, "observation")), len(server.requests)) == (1, 2)
    assert KEY not in run.to_json()
    assert "***cdef" not in run.to_json()


@pytest.mark.parametrize(
    "failure",
    [
        Failure(400, "Too long.", {"code": "context_length_exceeded"}),
        Failure(400, "the request exceeds the available context size"),
        Failure(400, "This model's maximum context length is 4096 tokens. Lower max_tokens."),
        Failure(500, "Context size has been exceeded."),
    ],
)
def test_a_full_context(ask, failure):
    run = ask(SEARCH, failure)
    assert (run.ending, len(texts(run, "observation"))) == ("context_full", 1)


@pytest.mark.parametrize(("status", "problem"), [(429, "rate_limit"), (500, "server_error")])
def test_a_passing_fault_is_retried_in_sight_but_not_for_ever(ask, server, status, problem):
    failure = Failure(status, f"Busy, {KEY}", headers=AT_ONCE)
    run = ask(failure, failure, final("Through."))
    assert (run.answer, [call.step for call in run.calls]) == ("Through.", [1, 1, 1])
    told = (
        "rate limit is reached. Waiting 0.01 s" if status == 429 else "500. Trying again in 0.01 s"
    )
    assert told in texts(run, "notice")[-1]
    run = ask(*[failure] * 9)
    assert (run.problem.key, len(server.requests)) == (f"problem.{problem}", 4)
    assert KEY not in run.to_json()


def test_refused_settings_are_dropped_for_the_rest_of_the_run(ask, server):
    run = ask(
        Failure(400, "Unsupported parameter: 'stop' is not supported with this model."),
        Failure(400, "Only the default (1) value is supported.", {"param": "temperature"}),
        SEARCH + "\nObservation: made up",
        final("Done."),
    )
    sent = [("stop" in request, "temperature" in request) for request in server.requests]
    assert sent == [(True, True), (False, True), (False, False), (False, False)]
    notices = [event.message.key for event in run.events if event.message]
    assert notices[-2:] == ["notice.refused_stop", "notice.refused_temperature"]
    assert (run.answer, texts(run, "invented")) == ("Done.", ["Observation: made up"])


def test_a_refusal_that_goes_on_ends_the_run(ask):
    assert ask(*[Failure(400, "'stop' is not supported")] * 5).problem.key == "problem.rejected"


def test_a_silent_server(ask):
    assert ask(Silence(), timeout=0.3).problem.key == "problem.silent"


def test_an_unreachable_server_is_named_without_its_password(settings):
    port = free_port()
    endpoint = Endpoint(f"http://me:secret@127.0.0.1:{port}/v1")
    settings = dataclasses.replace(settings, endpoint=endpoint)
    run = runner.finish(runner.start(new_spec("Hi", settings, embeddings=False), settings))
    assert f"Could not connect to 127.0.0.1:{port}." in run.problem.text
    assert "secret" not in run.to_json()


def test_stop_needs_no_word_from_the_model_and_hangs_up(server, settings):
    silence = Silence()
    server.script(SEARCH, silence)
    live = runner.start(new_spec("Laws?", settings, embeddings=False), settings)
    assert silence.reached.wait(60)
    runner.stop(live)
    stopped = live.snapshot.run
    assert (stopped.ending, len(texts(stopped, "observation"))) == ("stopped", 1)
    assert silence.hung_up.wait(30)
    assert live.wait(live.snapshot, 0.3).run is stopped


def test_a_bug_ends_the_run_without_quoting_the_exception(ask, monkeypatch):
    def broken(*_):
        raise RuntimeError(KEY)

    monkeypatch.setattr("core.agent.script.parse_turn", broken)
    run = ask(SEARCH)
    assert run.ending == "internal_error"
    assert "RuntimeError" in run.problem.text
    assert KEY not in run.to_json()
