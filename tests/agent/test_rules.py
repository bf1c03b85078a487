"""One table of cases, which both loops must meet alike."""

import json

import pytest

from core.running import forks, runner
from core.running.specs import new_spec, with_critic
from tests.conftest import texts
from tests.openai_server import Stream, action, calling, final, verdict

both_loops = pytest.mark.parametrize("strategy", ["react", "tool-calling"])
USA, JAPAN = ("usa_ict", "main laws"), ("japan_ict", "main laws")
AGAIN, NO_TOOL, NO_HITS = ("usa_ict", "Main  LAWS"), ("google", "laws"), ("usa_ict", "zzzz")
ANSWER, EMPTY, CUT_OFF = "answer", "", Stream("Half a repl", "length")


def spoken(strategy, *replies):
    """The same replies, in the form of either loop."""

    def one(reply):
        if isinstance(reply, tuple):
            tool, query = reply
            return action(tool, query) if strategy == "react" else calling((tool, {"query": query}))
        return final("So.") if reply == ANSWER and strategy == "react" else reply

    return [one(reply) for reply in replies]


def sent(request):
    return json.dumps(request["messages"], ensure_ascii=False)


# The replies, the switches, the ending, and how many tools ran and corrections were sent.
CASES = {
    "an answer": ([USA, JAPAN, ANSWER], {}, "answered", 2, 0),
    "the step limit": ([USA, JAPAN], {"max_steps": 1}, "step_limit", 1, 0),
    "a mistake is no step": ([NO_TOOL, USA, ANSWER], {"max_steps": 1}, "answered", 1, 1),
    "a repeat": ([USA, JAPAN, AGAIN, ANSWER], {}, "answered", 2, 1),
    "an action after a repeat": ([USA, USA, JAPAN], {}, "repeated", 1, 1),
    "a mistake after a repeat": ([USA, USA, NO_TOOL, ANSWER], {}, "answered", 1, 2),
    "three unknown tools": ([NO_TOOL] * 3, {}, "format_limit", 0, 2),
    "three kinds of mistake": ([EMPTY, NO_TOOL, CUT_OFF], {}, "format_limit", 0, 2),
    "mistakes not in a row": ([EMPTY, EMPTY, USA, NO_TOOL, EMPTY, ANSWER], {}, "answered", 1, 4),
    "no repeat guard": ([USA] * 3, {"repeat_guard": False, "max_steps": 2}, "step_limit", 2, 0),
    "no correction of a call": ([NO_TOOL], {"corrects": False}, "format_limit", 0, 0),
    "no correction of silence": ([EMPTY], {"corrects": False}, "format_limit", 0, 0),
}


@both_loops
@pytest.mark.parametrize("case", CASES)
def test_both_loops_keep_the_same_rules(ask, server, strategy, case):
    replies, switches, *expected = CASES[case]
    run = ask(*spoken(strategy, *replies), strategy=strategy, **switches)
    counts = [len(texts(run, kind)) for kind in ("observation", "correction")]
    assert [run.ending, *counts] == expected
    assert len(server.requests) == len(replies)


@both_loops
def test_a_search_that_finds_nothing_says_so(ask, server, strategy):
    ask(*spoken(strategy, NO_HITS, ANSWER), strategy=strategy)
    assert "(no results)" in sent(server.requests[1])


@both_loops
def test_without_a_scratchpad_every_request_is_the_first(ask, server, strategy):
    ask(*spoken(strategy, USA, EMPTY, ANSWER), strategy=strategy, scratchpad=False)
    assert server.requests == server.requests[:1] * 3


@both_loops
def test_a_forked_thought_reaches_the_model_and_stays(ask, server, settings, strategy):
    (step,) = spoken(strategy, USA)
    if strategy == "tool-calling":
        step.text = "I should look this up."
    first = ask(step, *spoken(strategy, ANSWER), strategy=strategy)
    place = next(at for at, event in enumerate(first.events) if event.kind == "thought")
    server.script(*spoken(strategy, JAPAN, ANSWER))
    spec = forks.fork(first, place, "Japan comes first.", None, settings)
    run = runner.finish(runner.start(spec, settings))
    assert ["Japan comes first." in sent(request) for request in server.requests] == [True, True]
    assert {e.step for e in run.events if e.author == "learner" or e.tool == "japan_ict"} == {1}


@pytest.mark.parametrize(
    ("strategy", "switches", "searches"),
    [("plain", {}, 4), ("tool-calling", {"mode": "tool_first"}, 2)],
)
def test_after_a_critics_objection_code_searches_with_the_question(
    server, settings, strategy, switches, searches
):
    server.script("One.", verdict(2, "Name the year."), "Two.", verdict())
    spec = new_spec("Which laws?", settings, strategy=strategy, embeddings=False)
    run = runner.finish(runner.start(with_critic(spec.changed(**switches)), settings))
    assert (run.answer, texts(run, "action")) == ("Two.", ["Which laws?"] * searches)
    assert "Name the year." in sent(server.requests[2])
