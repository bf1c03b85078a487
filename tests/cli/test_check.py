import json
import re
import shlex
from pathlib import Path

import pytest

from core.base.paths import ROOT
from core.cli.check_command import COMMANDS
from core.experiments.bench.design import example, new_bench
from core.experiments.bench.question_sheet import read_questions
from core.experiments.bench.tool_list import read_tools
from core.models.settings import Endpoint, Settings
from core.running import runner
from core.visitors.live_sets import Batches
from core.visitors.saver import Saver
from tests.experiments.bench.test_files import FORMS, SCHEMA, SHEETS
from tests.openai_server import Chunks, Failure, OpenAIServer, Stream, calling, chunk

CHECK = ("check", "tools.json", "q.csv", "--json")
LISTS = ROOT / "tests" / "data" / "tool_lists"
FULL = {"prompt_tokens": 4096, "completion_tokens": 2, "total_tokens": 4098}


@pytest.fixture(autouse=True)
def files(home):
    Path("tools.json").write_text(json.dumps(FORMS["openai"]), "utf-8")
    Path("q.csv").write_bytes(SHEETS["Korean Excel"])


def asked(request):
    return request["messages"][-1]["content"]


def swayed_by_order(request):
    """Right on two questions. On the third it calls whichever tool is listed first."""
    if "고마워요" in asked(request):
        return "천만에요."
    name = "route" if "서울역" in asked(request) else request["tools"][0]["function"]["name"]
    return calling((name, {"stops": [{"next": {}}]}))


@pytest.mark.parametrize("form", ["openai", "anthropic", "mcp reply"])
def test_a_question_is_right_only_in_both_orders(rag_lab, server, form):
    Path("tools.json").write_text(json.dumps(FORMS[form]), "utf-8")
    server.script(otherwise=swayed_by_order)
    status, out, err = rag_lab(*CHECK)
    result = json.loads(out)
    assert (status, result["correct"], result["n"], len(server.requests)) == (0, 2, 3, 6)
    assert (round(result["low"], 3), round(result["high"], 3)) == (0.208, 0.939)
    assert result["questions"][1:] == [
        {"question": "고마워요", "wanted": "none", "chosen": ["none", "none"]},
        {"question": "2024", "wanted": "clock.now", "chosen": ["route", "clock.now"]},
    ]
    assert result["confusion"]["clock.now"] == {"route": 1, "clock.now": 1}
    assert err.startswith("Requests to make: 6.")
    for request in server.requests:
        assert SCHEMA in [tool["function"]["parameters"] for tool in request["tools"]]


@pytest.mark.parametrize(("least", "status"), [("0.66", 0), ("0.67", 1)])
def test_min_guards_the_score_and_each_miss_is_shown_with_its_descriptions(
    rag_lab, server, least, status
):
    server.script(otherwise=swayed_by_order)
    got, out, _ = rag_lab(*CHECK[:-1], "--min", least)
    assert got == status
    assert "2 of 3 right (95% interval 21% to 94%)" in out
    assert "clock.now: Tells the time.\n  route: 길을 찾는다." in out


def test_a_providers_fault_is_no_miss_and_no_pass_and_the_check_resumes(rag_lab, server):
    def failing(request):
        return Failure(400, "No.") if asked(request) == "2024" else swayed_by_order(request)

    server.script(otherwise=failing)
    status, out, _ = rag_lab(*CHECK, "--min", "0.5")
    result = json.loads(out)
    assert (status, result["correct"], result["n"]) == (1, 2, 2)
    assert result["questions"][2]["chosen"] == [None, None]
    for requests in (2, 6):  # The rest, and then all anew.
        server.script(otherwise=swayed_by_order)
        status, out, _ = rag_lab(*CHECK, "--min", "0.5")
        assert (status, json.loads(out)["n"], len(server.requests)) == (0, 3, requests)


def test_two_models_on_one_data_folder_never_get_each_others_answers(rag_lab, server, monkeypatch):
    """Each check is cut short, the second while the first is under way. Then the first resumes."""

    def check(model, *more):
        monkeypatch.setenv("RAG_LAB_MODEL", model)
        return rag_lab(*CHECK, *more)

    def other_check():
        other = Settings("endpoint", "good", Endpoint(server.url))
        lists = [read_tools(Path("tools.json").read_bytes(), "tools.json")]
        bench = new_bench(lists, read_questions(Path("q.csv").read_bytes(), "q.csv", *lists))
        batches.start(batch := batches.new(bench, other), other, bench.questions[1:])
        batch.wait()

    def cut_short(request):
        if request["model"] == "good":
            return calling(("clock.now", {})) if asked(request) == "2024" else "You are welcome."
        if "서울역" in asked(request):
            return calling(("route", {}))
        if not batches.ids:
            other_check()
        return Failure(400, "No.")

    monkeypatch.setenv("RAG_LAB_CONCURRENCY", "1")
    batches = Batches(COMMANDS, Saver())
    server.script(otherwise=cut_short)
    assert check("bad")[0] == 1
    server.script(otherwise=lambda request: calling(("route", {})))
    status, out, _ = check("bad", "--min", "0.9")
    assert (status, json.loads(out)["correct"], len(server.requests)) == (1, 1, 4)
    server.script(otherwise=lambda request: calling(("route", {})))
    status, out, _ = check("good", "--min", "0.9")
    assert (status, json.loads(out)["correct"], len(server.requests)) == (0, 3, 2)


def test_another_servers_model_of_the_same_name_starts_afresh(rag_lab, server, monkeypatch):
    def failing(request):
        return Failure(400, "No.") if asked(request) == "2024" else swayed_by_order(request)

    server.script(otherwise=failing)
    assert rag_lab(*CHECK)[0] == 1
    with OpenAIServer() as other:
        for each, requests in ((other, 6), (server, 2)):
            each.script(otherwise=swayed_by_order)
            monkeypatch.setenv("OPENAI_BASE_URL", each.url)
            assert (rag_lab(*CHECK)[0], len(each.requests)) == (0, requests)
        other.shutdown()


def test_invented_and_unreadable_calls_are_misses_and_are_not_asked_again(rag_lab, server):
    replies = {"고마워요": Stream(""), "2024": calling(("calendar", {}))}
    server.script(otherwise=lambda r: replies.get(asked(r), calling(("route", "{not json"))))
    picks = [each["chosen"][0] for each in json.loads(rag_lab(*CHECK)[1])["questions"]]
    assert (picks, len(server.requests)) == (["route", "(unreadable)", "calendar"], 6)


@pytest.mark.parametrize(
    "reply",
    [
        Failure(400, "This model's maximum context length is 4096."),
        Chunks([chunk({"content": "Hello."}, "stop", usage=FULL)]),
    ],
    ids=["said", "cut unsaid"],
)
def test_a_list_that_overflows_the_context_is_refused(rag_lab, server, reply):
    Path("q.csv").write_text("question,tool\n" + "Hi,\n" * 50, "utf-8")
    server.script(otherwise=lambda _: reply)
    status, out, err = rag_lab(*CHECK)
    assert (status, out, err.count("tools.json do not fit in the context")) == (2, "", 1)
    assert len(server.requests) < 10


def test_bad_input_makes_no_request(rag_lab, server):
    Path("old.json").write_text('[{"name": "route"}]', "utf-8")
    status, out, err = rag_lab(*CHECK, "--against", "old.json")
    assert (status, out, server.requests) == (2, "", [])
    assert err.startswith("Row 4 of q.csv wants the tool clock.now, which is not in old.json.")
    assert rag_lab("check", "missing.json", "q.csv")[0] == 2


def test_the_guides_example_runs_and_compares_two_versions(rag_lab, server, monkeypatch):
    wanted = {case.question: case.tool for case in example("en").cases}

    def by_description(request):
        is_rewritten, tool = "how-to guides" in str(request["tools"]), wanted[asked(request)]
        if tool == "none":
            return calling(("search_kb", {})) if is_rewritten else "You are welcome."
        return calling((tool if is_rewritten else "search_kb", {}))

    server.script(otherwise=by_description)
    monkeypatch.chdir(ROOT)
    guide = (ROOT / "docs" / "your-tools.md").read_text("utf-8")
    status, out, _ = rag_lab(
        *shlex.split(re.findall(r"^    rag-lab (.*)", guide, re.M)[0]), "--json"
    )
    result, against = json.loads(out), json.loads(out)["against"]
    assert (status, result["correct"], len(server.requests)) == (0, 10, 48)
    assert (against["correct"], against["n"], against["p"]) == (4, 12, 112 / 1024)
    assert len(against["fixed"]) == 8
    assert against["broke"] == ["Thanks, that fixed it!", "Good morning!"]


def test_the_first_call_is_the_request_that_the_whole_agent_begins_with(ask, server, settings):
    whole = ask("Hello.", strategy="tool-calling")
    server.script("Hello.")
    first = runner.finish(runner.start(whole.spec.changed(first_step_only=True), settings))
    assert first.calls[0].request == whole.calls[0].request


def strict(request):
    """It picks rightly, and refuses the names that OpenAI does."""
    tools = [tool["function"] for tool in request["tools"]]
    if not all(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", tool["name"]) for tool in tools):
        return Failure(400, "Invalid name.")
    argument = "code" if "parcel" in asked(request) else "month"
    (name,) = (tool["name"] for tool in tools if argument in tool["parameters"]["properties"])
    return calling((name, {argument: "A1"}))


@pytest.mark.parametrize(
    ("tools", "questions", "said"),
    [
        ("tools_schema_lost.json", "questions.csv", ""),
        ("tools_gemini.json", "questions.csv", ""),
        ("tools_one_a_line.jsonl", "questions.csv", ""),
        ("tools_with_hosted.json", "questions.csv", "unknown form: file_search."),
        ("tools_dotted.json", "questions_dotted.csv", "shop.get_bill -> shop.get_bill 2"),
        ("tools.json", "questions_fenced.csv", ""),
    ],
)
def test_lists_are_scored_as_developers_have_them(rag_lab, server, tools, questions, said):
    server.script(otherwise=strict)
    status, out, err = rag_lab("check", str(LISTS / tools), str(LISTS / questions))
    assert (status, "2 of 2 right" in out, said in out + err) == (0, True, True)


@pytest.mark.parametrize("style", ["standard", "small"])
def test_the_guides_sheet_is_held_to_its_arguments(rag_lab, server, monkeypatch, style):
    guide = (ROOT / "docs" / "your-tools.md").read_text("utf-8")
    Path("q.csv").write_text(re.findall(r"```csv\n(.*?)```", guide, re.DOTALL)[0], "utf-8")
    Path("system.txt").write_text("You work for {Acme}.\n", "utf-8")
    calls = {
        "battery": ("create_ticket", {"title": "Battery", "priority": "high"}),
        "email": ("get_status", {"name": "printer"}),
        "VPN": ("search_kb", {"query": 7}),
    }

    def reply(request):
        question = asked(request).rpartition("Question: ")[2]
        name, given = next((calls[word] for word in calls if word in question), ("", {}))
        as_text = json.dumps([{"name": name, "arguments": given}])
        return "Hello." if not name else calling((name, given)) if "tools" in request else as_text

    server.script(otherwise=reply)
    monkeypatch.setenv("RAG_LAB_PROMPT", style)
    command = ("check", str(ROOT / "assets/bench/en/after.json"), "q.csv", "--system", "system.txt")
    result = json.loads(rag_lab(*command, "--json")[1])
    assert (result["correct"], result["n"], result["bad_arguments"]) == (3, 4, 2)
    assert result["untested"] == ["search_tickets"]
    system = server.requests[0]["messages"][0]["content"]
    assert system.endswith("You work for {Acme}.") and ("JSON list" in system) == (style == "small")
    out = rag_lab(*command)[1]
    assert 'Expected arguments: {"name": "email"}. Given: {"name": "printer"}' in out
    assert "$.query: 7 is not of type 'string'" in out and "tools: search_tickets." in out
