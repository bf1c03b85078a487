"""Write the agent: its checks, the learner's loop, and the script to take away."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from core.agent.own_code.checks import check
from core.agent.own_code.download import as_script, replies_of
from core.agent.own_code.steps import STEPS, program, solution, starter
from core.base.texts import LANGUAGES
from core.models.settings import Settings
from core.running import forks, runner
from core.running.own_code import live_spec, replay_spec, replayable
from core.runs.run import read_run
from tests.conftest import texts
from tests.openai_server import action, final

pytestmark = pytest.mark.usefixtures("python_built")

SOLVED = program({}, "en")
SEARCH = action("usa_ict", "BEAD grants")
RUN_THE_TOOL = 'TOOLS[turn["tool"]]["function"](turn["input"])'


def with_mistake(step, right, wrong):
    assert right in solution(step, "en")
    return program({step: solution(step, "en").replace(right, wrong)}, "en")


def finished(spec, settings=None):
    return runner.finish(runner.start(spec, settings or Settings()))


def run_script(script, *question):
    Path("agent.py").write_text(script, "utf-8")
    command = [sys.executable, "-I", "-S", "-X", "utf8", "agent.py", *question]  # with no packages
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_solutions_pass_and_each_starter_is_told_its_first_gap(language):
    assert check(program({}, language))[:2] == (5, None)
    told = [check(program({step: starter(step, language)}, language)) for step in STEPS]
    assert [each.passed for each in told] == [0, 1, 2, 3, 4]
    gaps = ["no_search", "lacks_tool", "read_action", "lacks_reply", "never_acts"]
    assert [each.problem.key for each in told] == [f"problem.code_{gap}" for gap in gaps]


@pytest.mark.parametrize(
    ("step", "right", "wrong", "told"),
    [
        ("tool", 'search("usa_ict"', 'search("japan_ict"', "other_report"),
        ("tool", 'return search("usa_ict"', 'search("usa_ict"', "no_observation"),
        ("tool", '"usa_ict", query)', '"usa_ict", [query])', "arguments"),
        ("tool", '"usa_ict", query)', '"usa_ict")', "failed"),
        ("tool", ": search_usa,", ': "search_usa",', "not_a_function"),
        ("prompt", "{scratchpad}", "", "lacks_scratchpad"),
        ("prompt", "def build_prompt", "def make_prompt", "missing"),
        ("parser", "line[len(label):]", 'line.split(":")[1]', "read_colon"),
        ("parser", "if tool:", 'if tool and "Final" not in reply:', "read_invented"),
        ("scratchpad", "{scratchpad}{reply}", "{reply}", "forgets"),
        ("scratchpad", "Observation: ", "", "unlabelled"),
        ("loop", "scratchpad = add_step", "add_step", "never_observes"),
        ("loop", '["function"](turn["input"])', '["function"](question)', "other_input"),
        ("loop", 'return turn["answer"]', "return reply", "never_answers"),
        ("loop", "for step in range(10):", "while True:", "no_end"),
        ("loop", "return None", "raise Undefined", "failed"),
        ("loop", "observation = f", "raise ValueError  # ", "raised"),
    ],
)
def test_a_usual_mistake_is_named(step, right, wrong, told):
    checked = check(with_mistake(step, right, wrong))
    assert (checked.passed, checked.problem.key) == (STEPS.index(step), f"problem.code_{told}")


def test_an_error_shows_its_step_and_line():
    unreadable = check(with_mistake("parser", "if tool:", "if tool")).problem.text
    assert unreadable.startswith("Python cannot read line 10 of step 3.\nif tool\nSyntaxError")
    failed = check(with_mistake("scratchpad", "{reply}", "{replay}")).problem.text
    assert failed.startswith("Line 2 of step 4 failed.") and "'replay' is not defined" in failed


@pytest.mark.parametrize(
    "giving_up",
    [
        "raise StepLimit('No answer.')",
        "raise TimeoutError",
        "assert False, 'No answer.'",
        "sys.exit('No answer.')",
    ],
)
def test_an_error_at_the_step_limit_is_a_right_solution(giving_up):
    *parts, loop = with_mistake("loop", "return None", giving_up)
    loop = f"import sys\nclass StepLimit(Exception): pass\n{loop}"
    assert check([*parts, loop])[:2] == (5, None)


def test_trial_lines_and_own_names_spoil_neither_the_run_nor_the_download(downloaded, ask):
    tool, prompt, parser, scratchpad, loop = SOLVED
    parts = (
        f"{tool}print(search_usa('trial'))\nterms = waiting = REPORTS = QUESTION = None",
        f'"""My prompt."""\nfrom __future__ import annotations  # later\n{prompt}',
        f"from __future__ import (\n  annotations,\n); import re\n{parser}print(ask_model('Hi'))",
        scratchpad.replace("reply,", "reply: NotDefined,"),
        f"{loop}if __name__ == '__main__':\n    assert 'METI' in run_agent('Trial?')",
    )
    assert check(parts)[:2] == (5, None)
    recording = ask(SEARCH, final("Grants."))
    run = finished(replay_spec(parts, recording, embeddings=False))
    assert (run.answer, texts(run, "action")) == ("Grants.", ["BEAD grants"])
    done = run_script(as_script(parts, "en", recording))
    assert "(what usa_ict finds for “trial”)" in done.stdout, done.stderr
    assert done.stdout.endswith("run_agent returned: Grants.\n"), done.stderr


@pytest.mark.parametrize("language", LANGUAGES)
def test_with_no_model_the_loop_gets_the_recorded_replies_and_really_searches(downloaded, language):
    parts, recordings = program({}, language), replayable(language)
    assert recordings
    for recording in recordings.values():
        run = finished(replay_spec(parts, recording, embeddings=False))
        assert (run.answer, texts(run, "action")) == (recording.answer, texts(recording, "action"))
        assert "notice.recorded_replies" in [e.message.key for e in run.events if e.message]
        authors = {line.model for reply in replies_of(run) for line in reply}
        assert authors == {recording.spec.model.name}


@pytest.mark.parametrize(
    ("replies", "searches"),
    [
        ([], 0),
        ([action("usa_ict", f"BEAD {n}") for n in range(8)], 8),
        ([SEARCH, SEARCH], 2),
        (["Hm.", action("usa_ict", ""), SEARCH, action("web", "BEAD")], 1),
        (['**Action:** USA_ICT\n**Action Input:** "BEAD\ngrants"'], 1),
    ],
    ids=["at once", "most steps", "repeat", "bad replies", "untidy"],
)
def test_a_right_loop_follows_a_recording_of_any_shape(downloaded, ask, replies, searches):
    recording = ask(*replies, final("Grants."))
    run = finished(replay_spec(SOLVED, recording, embeddings=False))
    found = [event for event in run.events if event.kind == "observation"]
    assert (run.answer, len(found)) == ("Grants.", searches)
    last_prompt = run.calls[-1].request["messages"][0]["content"]
    assert all(each.sources and each.text in last_prompt for each in found)
    done = run_script(as_script(SOLVED, "en", recording))
    assert done.stdout.endswith("run_agent returned: Grants.\n"), done.stderr


def test_a_recording_with_no_answer_is_not_blamed_on_the_learner(downloaded, ask):
    run = finished(replay_spec(SOLVED, ask(SEARCH, SEARCH, SEARCH), embeddings=False))
    assert run.problem.key == "problem.code_recording_ended"


def test_a_loop_that_leaves_the_recording_gets_no_more_of_it(downloaded, ask):
    parts = with_mistake("loop", RUN_THE_TOOL, 'search("usa_ict", "something else")')
    recording = ask(SEARCH, final("Grants."))
    run = finished(replay_spec(parts, recording, embeddings=False))
    assert (run.ending, run.problem.key) == ("code_error", "problem.code_left_recording")
    assert [line.author for line in run.events if line.kind == "action"] == ["model", "code"]
    assert "did not run the recorded Action" in run_script(as_script(parts, "en", recording)).stderr


def test_a_model_reads_the_learners_prompt_alone_and_a_fork_runs_their_code(
    downloaded, server, settings
):
    parts = with_mistake("prompt", "Answer the question", "My own words")
    server.script("I wonder.", SEARCH, final("Grants."))
    run = finished(live_spec(parts, "What is BEAD?", settings), settings)
    assert (run.answer, texts(run, "unreadable")) == ("Grants.", ["I wonder."])
    (sent,) = server.requests[-1]["messages"]
    assert sent["content"].startswith("My own words")
    assert sent["content"].endswith(f"{SEARCH}\nObservation: {texts(run, 'observation')[0]}\n")
    assert read_run(run.to_json().encode()).spec.code == parts

    server.script(final("Nothing."))
    place = [line.kind for line in run.events].index("observation")
    forked = finished(forks.fork(run, place, "No results.", None, settings), settings)
    (sent,) = server.requests[0]["messages"]
    assert sent["content"].startswith("My own words") and "Observation: No results." in str(sent)
    assert forked.answer == "Nothing."


def test_the_script_asks_a_real_server(rag_lab, server):
    server.script(f"{SEARCH}\nObservation: made up", final("Grants."))
    done = run_script(as_script(SOLVED, "en", None), "What is BEAD?")
    assert done.stdout.endswith("run_agent returned: Grants.\n"), done.stderr
    scratchpad = server.requests[1]["messages"][0]["content"].partition(SEARCH)[2]
    assert "BEAD" in scratchpad and "made up" not in scratchpad
