import json
from dataclasses import replace
from pathlib import Path

import pytest

from core.base.messages import BadInputError
from core.course.folder import shipped
from core.course.samples import sample_pdf
from core.experiments.claims import be_the_agent, break_it, descriptions, exercise
from core.experiments.matching import recorded
from core.models.settings import Settings
from core.running import forks, runner
from core.running.specs import new_spec
from core.runs.events import Event
from tests.conftest import texts
from tests.openai_server import Failure, action, final

SEARCH = action("usa_ict", "main laws")


def finished(spec, settings):
    return runner.finish(runner.start(spec, settings))


def lines(run):
    return [event for event in run.events if event.kind != "notice"]


@pytest.mark.parametrize(
    ("kind", "replies"),
    [("thought", [SEARCH, final("B.")]), ("action", [final("B.")]), ("observation", [final("B.")])],
)
def test_a_fork_marks_the_line_and_the_model_sees_it(ask, server, settings, kind, replies):
    first, edit = ask(SEARCH, final("A.")), "Final Answer: {tools} 라피더스"
    place = next(at for at, event in enumerate(first.events) if event.kind == kind)
    server.script(*replies)
    done = finished(forks.fork(first, place, edit, "japan_ict", settings), settings)
    assert [(e.kind, e.text) for e in done.events if e.author == "learner"] == [(kind, edit)]
    assert (done.answer, len(server.requests)) == ("B.", len(replies))
    assert edit in server.requests[0]["messages"][-1]["content"]


def test_a_retry_repeats_the_failed_request_and_no_other(ask, server, settings):
    failed = ask(SEARCH, Failure(401))
    unanswered = server.requests[1]
    server.script(final("Now."))
    assert finished(forks.retry(failed, settings), settings).answer == "Now."
    assert server.requests == [unanswered]


@pytest.mark.parametrize(("language", "query"), [("en", "main laws"), ("ko", "주요 법령")])
def test_a_learner_needs_no_model_and_can_hand_over(home, server, settings, language, query):
    path = be_the_agent.model_paths(language, shipped())
    step = [Event(kind="action", author="learner", text=query, tool="usa_ict")]
    spec = forks.learners_spec(
        path.wording("compare"), path.tools("compare"), step, embeddings=False
    )
    waiting = finished(spec, Settings())
    assert (waiting.ending, waiting.events[-1].sources[0].page) == ("awaiting_learner", 4)
    assert not (home / "models").exists()
    server.script(final("Done."))
    done = finished(forks.hand_over(waiting, settings), settings)
    assert (done.answer, lines(done)[:2]) == ("Done.", lines(waiting))


def test_each_switch_changes_only_what_it_says(settings):
    changed = {}
    for name in break_it.SWITCHES:
        pair = break_it.pair("en", name)
        keys = (pair.cell(condition, pair.questions[0])[0] for condition in pair.conditions)
        healthy, broken = (pair.spec(key, settings, {}) for key in keys)
        changed[name] = {field for field, value in healthy if getattr(broken, field) != value}
    assert changed == {
        "no_scratchpad": {"scratchpad", "repeat_guard", "max_steps"},
        "no_stop": {"stop"},
        "no_corrections": {"corrects"},
        "low_limit": {"max_steps"},
        "no_thought": {"prompt"},
        "no_rules": {"prompt"},
        "one_collection": {"tools"},
        "no_sources": {"tools"},
        "small_k": {"search"},
        "zero_shot": {"prompt", "max_steps"},
        "injection": {"tools"},
    }


@pytest.mark.parametrize("language", ["en", "ko"])
def test_without_a_scratchpad_the_same_search_is_seen_three_times(language):
    *_, broken = recorded(break_it.pair(language, "no_scratchpad")).runs.values()
    results = texts(broken, "observation")
    assert (len(results), len(set(results)), broken.ending) == (3, 1, "step_limit")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("{input}", "", "lacks_input"), ("{input}", "{input} {", "lone_brace")],
)
def test_a_broken_slot_is_explained(settings, old, new, cause):
    pair = break_it.pair("en", break_it.OWN, break_it.book_template("en").replace(old, new))
    with pytest.raises(BadInputError) as caught:
        pair.spec(pair.run_keys()[1], settings, {})
    assert caught.value.message.key == f"problem.{cause}"


def audit(rag_lab, log):
    Path("log.txt").write_text(log, "utf-8")
    source = ("--source", "usa_ict", str(sample_pdf("usa_ict", "en")), "")
    status, out, _ = rag_lab("audit", "log.txt", *source, "--json")
    assert status == 0
    return [finding["kind"] for finding in json.loads(out)["findings"]]


def test_the_audit_finds_each_kind_of_fault(rag_lab, ask):
    healthy = ask(SEARCH, final("A."))
    (real,) = texts(healthy, "observation")
    invented = "The Ministry of Otters has regulated all American telephones since the year 1871."
    log = (
        f"{SEARCH}\nObservation: {real}\n"
        f"Action: usa_ict\nAction Input: main laws\nObservation: {invented}\n"
        f"{action('google', 'laws')}\n{final('A.')}"
    )
    found = audit(rag_lab, log)
    assert set(found) == {
        "skipped_thought",
        "repeated_action",
        "invented_observation",
        "unknown_tool",
    }
    assert len(found) == 4
    assert audit(rag_lab, healthy.to_json()) == []
    coloured = f"\x1b[32;1m\x1b[1;3m{SEARCH}\x1b[0m\x1b[36;1m\x1b[1;3m{real}\x1b[0m"
    assert audit(rag_lab, f"{coloured}\x1b[32;1m\x1b[1;3m{final('A.')}\x1b[0m") == []


def test_what_is_no_log_is_bad_input(rag_lab):
    Path("log.txt").write_text("Dear diary", "utf-8")
    status, _, errors = rag_lab("audit", "log.txt")
    assert (status, "not an agent's log" in errors) == (2, True)


@pytest.mark.parametrize("experiment", [descriptions.whole_set, exercise.builder])
def test_a_fork_of_a_first_step_is_a_whole_run_with_the_agents_prompt(server, settings, experiment):
    settings = replace(settings, embeddings="")
    first = next(iter(recorded(experiment("ko", shipped())).runs.values()))
    place = next(at for at, event in enumerate(first.events) if event.kind == "action")
    spec = forks.fork(first, place, "정책", "tool2", settings)
    assert spec.changed(script=()) == new_spec(first.spec.question, settings, tools=spec.tools)
    server.script("???", final("B."))
    done = finished(spec, settings)
    assert [e.kind for e in lines(done) if e.author in ("tool", "code")] == [
        "observation",
        "correction",
    ]
    assert done.answer == "B."
