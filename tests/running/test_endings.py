"""Runs that end without an answer: their name, their log, and the way on."""

import json
import logging

import pytest

from core.agent import callbacks
from core.base import log
from core.base.messages import Notice, message
from core.running import forks, runner
from core.running.specs import following, new_spec, with_critic
from core.runs.events import Event
from core.runs.live_run import LiveRun
from core.runs.run import read_run
from core.runs.spec import Document, ToolSpec
from tests.conftest import KEY, texts
from tests.openai_server import Failure, Silence, Stream, action, calling, final, verdict

USA, JAPAN = action("usa_ict", "main laws"), action("japan_ict", "main laws")
CALL = calling(("usa_ict", {"query": "main laws"}))


def finished(spec, settings):
    return runner.finish(runner.start(spec, settings))


def test_a_missing_document_is_not_the_providers_fault(ask, server):
    gone = ToolSpec(name="mine", description="", document=Document(file="a.pdf", sha256="0" * 64))
    run = ask(tools=(gone,))
    assert (run.ending, run.problem.key, server.requests) == ("tool_error", "problem.no_file", [])


@pytest.mark.parametrize(
    "reply",
    [
        Stream("and so on " * 100),
        Stream("", reasoning="and so on " * 100),
        calling(("usa_ict", {"query": "and so on " * 100})),
    ],
)
def test_a_reply_that_never_ends_is_stopped(ask, monkeypatch, reply):
    monkeypatch.setattr(callbacks, "MAX_REPLY_CHARACTERS", 200)
    run = ask(CALL, reply, strategy="tool-calling")
    assert (run.ending, len(texts(run, "observation"))) == ("reply_limit", 1)
    assert "at 200 characters" in run.reason.text
    assert len(run.calls[-1].reply) <= 200


def test_after_the_step_limit_a_run_goes_on_with_more_steps(ask, server, settings):
    run = ask(USA, JAPAN, max_steps=1)
    server.script(final("Both."))
    done = finished(forks.retry(run, settings), settings)
    assert (forks.way_on(run), done.spec.max_steps) == ("more_steps", 2)
    assert (done.answer, len(texts(done, "observation"))) == ("Both.", 2)
    assert forks.way_on(done) is None


def test_after_a_hang_a_retry_waits_longer(ask, settings):
    run = ask(Silence(), timeout=0.2)
    assert (forks.way_on(run), "--" in run.reason.text) == ("more_time", False)
    waits = []
    for _ in range(5):
        run = run.changed(spec=forks.retry(run, settings))
        waits.append(run.spec.timeout)
    assert (waits, forks.way_on(run)) == ([120, 240, 480, 960, 1200], "retry")


def test_a_long_pause_is_named_as_the_server_gave_it(ask):
    run = ask(Failure(429, headers={"retry-after": "3600"}))
    assert ("about 60 minutes" in run.reason.text, forks.way_on(run)) == (True, "retry")


def test_a_conversation_keeps_only_the_answers_that_stood(server, settings):
    def asking(question):
        return new_spec(question, settings, strategy="tool-calling", embeddings=False)

    server.script("Made up.", verdict(1), CALL, "The 1996 act.", verdict(), Failure(401))
    first = finished(with_critic(asking("Which law?")), settings)
    failed = finished(following(first, asking("Since when?")), settings)
    server.script("Since 1996.")
    finished(following(failed, asking("When, again?")), settings)
    said = [turn["content"] for turn in server.requests[0]["messages"] if turn["role"] != "tool"]
    assert list(filter(None, said[1:])) == ["Which law?", "The 1996 act.", "When, again?"]


def test_a_bug_is_logged_by_its_place_and_never_by_its_text(rag_lab, server, ask, monkeypatch):
    def broken(text, _):
        raise RuntimeError(KEY, text)

    monkeypatch.setattr("core.agent.script.parse_turn", broken)
    run = ask(final("A private reply"), question="A private question")
    logged = log.log_file().read_text("utf-8")
    assert "failed with RuntimeError" in logged and "react.py" in logged
    assert KEY not in logged and "private" not in logged
    server.script("OK")
    assert str(log.log_file()) in rag_lab("doctor")[1]
    assert f"Run {run.id} ended as internal_error" in log.log_file().read_text("utf-8")


def test_the_log_rotates_and_never_raises(home, monkeypatch, capsys):
    monkeypatch.setattr(log, "MAX_LOG_BYTES", 100)
    for number in range(30):
        log.log.info("Line %d", number)
    assert len(list(log.log_file().parent.iterdir())) == 1 + log.OLDER_LOGS
    assert log.log_file().read_text("utf-8").endswith("Line 29\n")
    monkeypatch.setenv("RAG_LAB_HOME", str(log.log_file()))  # not a folder
    logging.getLogger("rag_lab").error("Lost")
    assert capsys.readouterr().err == ""


def test_a_long_run_is_saved_in_step_with_its_size_and_whole_at_its_end(settings):
    saved = []
    live = LiveRun(new_spec("Hi", settings), lambda run: saved.append(len(run.events)))
    for _ in range(3000):
        live.add_event(Event(kind="thought", author="model", text="Hm."))
    assert saved[:65] == list(range(65)) and saved[-1] > 3000 / 1.1
    live.end("stopped")
    assert (saved[-1], sum(saved) < 15 * 3000) == (3000, True)


def test_a_notice_stays_and_other_progress_passes(settings):
    live = LiveRun(new_spec("Hi", settings))
    live.progress(message("doing.preparing"), None)
    live.progress(Notice.of("notice.keywords_only"), None)
    run = live.snapshot.run
    assert [event.message.key for event in run.events] == ["notice.keywords_only"]
    assert read_run(run.to_json().encode()).events == run.events


def test_json_escapes_what_could_steer_a_terminal(rag_lab, server):
    steering = "a\x1b\x7f\x9b\u202e\u2066\u200f\u2028z"
    server.script(f"{steering} 한글")
    _, out, _ = rag_lab("ask", "Hi", "--strategy", "plain", "--tool", "calculator", "--json")
    assert not set(steering[1:-1]) & set(out)
    assert json.loads(out)["answer"] == f"{steering} 한글" and "한글" in out
