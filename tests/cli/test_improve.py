import json
import re
import shlex
from pathlib import Path

import pytest

from core.base.paths import ROOT
from core.experiments.bench.design import example
from core.experiments.bench.improving import halves
from tests.cli.test_check import asked
from tests.openai_server import Failure, Stream, calling

GUIDE = (ROOT / "docs" / "your-tools.md").read_text("utf-8")
BENCH = example("en")
WANTED = {case.question: case.tool for case in BENCH.cases}
SEEN, UNSEEN = ({BENCH.wording(number) for number in half} for half in halves(BENCH))
OUT = Path("improved.json")


@pytest.fixture
def improve(rag_lab):
    command = shlex.split(re.findall(r"^    rag-lab (.* --improve .*)", GUIDE, re.M)[0])
    command = [str(ROOT / word) if word.startswith("assets/") else word for word in command]
    return lambda *more: rag_lab(*command, *more)


def model(helped, rewrite='**Description:** "Clearer."'):
    """It always searches, unless the descriptions were rewritten and that helps the question."""

    def reply(request):
        if "tools" not in request:
            return rewrite
        is_helped = "Clearer." in str(request["tools"]) and asked(request) in helped
        tool = WANTED[asked(request)] if is_helped else "search_kb"
        return "Hello." if tool == "none" else calling((tool, {}))

    return reply


def test_a_rewrite_sees_one_half_and_is_judged_on_the_other(improve, server):
    server.script(otherwise=model(WANTED))
    status, out, err = improve()
    rewriting = json.dumps([each for each in server.requests if "tools" not in each])
    assert (status, len(server.requests), "at most 40 in all" in err) == (0, 40, True)
    # That one is search_kb's fifth wrong pick, and a request shows four.
    assert {each for each in WANTED if each in rewriting} == SEEN - {"Good morning!"}
    assert {asked(request) for request in server.requests[-12:]} == UNSEEN
    assert {WANTED[each] for each in SEEN} == {WANTED[each] for each in UNSEEN}
    assert "search_kb\n- Searches for information.\n+ Clearer.\n" in out
    assert "1 were right before it and 6 after it" in out and "could be noise (p = 0.062)" in out
    wanted = json.loads(BENCH.versions[0].text)
    for tool in wanted:
        tool["function"]["description"] = "Clearer."
    assert json.loads(OUT.read_bytes()) == wanted


@pytest.mark.parametrize(
    ("reply", "rewrites"),
    [(model(SEEN), 4), (model(WANTED, Stream("Clearer. And", "length")), 0)],
    ids=["helps only what it saw", "cut off"],
)
def test_a_rewrite_that_does_no_better_is_not_written(improve, server, reply, rewrites):
    OUT.write_text("mine", "utf-8")
    server.script(otherwise=reply)
    status, out, _ = improve("--json")
    found = json.loads(out)["improved"]
    assert (status, found["written"], len(found["rewrites"])) == (0, False, rewrites)
    assert found["before"] == found["after"] and OUT.read_text("utf-8") == "mine"


def test_a_failed_rewrite_keeps_the_test_that_was_paid_for(improve, server):
    server.script(otherwise=model(WANTED, Failure(400, "No.")))
    status, _, err = improve()
    assert (status, "was not finished" in err, OUT.exists()) == (1, True, False)
    server.script(otherwise=model(WANTED))
    assert (improve()[0], len(server.requests), OUT.exists()) == (0, 16, True)


@pytest.mark.parametrize(
    ("questions", "out", "said"),
    [
        ("Hi,\nBye,", "q.csv", "none of the inputs"),
        ("Hi,\nBye,", "nowhere/new.json", "folder that exists"),
        ("Hi,\nhi,", "new.json", "two different questions"),
    ],
)
def test_what_cannot_be_improved_is_refused_before_a_request(rag_lab, server, questions, out, said):
    Path("q.csv").write_text(f"question,tool\n{questions}", "utf-8")
    tools = str(ROOT / "assets/bench/en/before.json")
    status, _, err = rag_lab("check", tools, "q.csv", "--improve", out)
    assert (status, said in err, server.requests) == (2, True, [])
