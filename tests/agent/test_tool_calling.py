import json
from dataclasses import replace

import pytest

from core.agent.answer_checks import unsupported
from core.agent.script import ScriptedModel
from core.agent.strategies import build_tools
from core.agent.tool_calling import build_agent
from core.experiments.claims import company, scorecard
from core.experiments.claims.company import MODES, company_spec
from core.models.chat import ChatModel
from core.running import forks, runner
from core.running.specs import following, with_critic
from core.runs.verdict import read_verdict
from core.tools.lookup import company_tools
from tests.conftest import texts
from tests.openai_server import Failure, Stream, action, calling, final, verdict
from ui.screens.tool_calling.graph import EDGES, nodes_visited

SUM, ORDER = ("calculator", {"expression": "12*7"}), ("order_status", {"order_id": "A1002"})


@pytest.fixture
def run(server, settings):
    def go(
        *replies, question="How much?", mode=MODES[0], change=lambda s: s, on=settings, **fields
    ):
        server.script(*replies)
        spec = company_spec(question, on, company_tools("en"), mode).changed(**fields)
        return runner.finish(runner.start(change(spec), on))

    return go


def replies_to_calls(request):
    """The protocol demands one for each call, by its id."""
    asked = [call["id"] for turn in request["messages"] for call in turn.get("tool_calls", ())]
    results = [turn for turn in request["messages"] if turn["role"] == "tool"]
    assert [turn["tool_call_id"] for turn in results] == asked == list(dict.fromkeys(asked))
    return [turn["content"] for turn in results]


def test_every_call_gets_its_reply_whatever_is_wrong_with_it(run, server):
    broken = [
        ("calculator", "expression=1"),
        ("calculator", '{"expression": "1+'),
        ("calculator", {}),
    ]
    not_granted, failing = ("web_search", {"query": "x"}), ("calculator", {"expression": "1/0"})
    done = run(calling(SUM, *broken, not_granted, failing), calling(ORDER), "84.")
    assert (done.ending, done.answer) == ("answered", "84.")
    right, *mended, refused, error, order = replies_to_calls(server.requests[2])
    assert (right, error) == ("84", "Error: Division by zero has no result.")
    assert all('{"expression": "text"}' in told for told in mended)
    assert "may not call" in refused and "In transit" in order
    assert texts(done, "action") == ["12*7", "1/0", "A1002"]
    assert done.calls[0].tool_calls[2].arguments == '{"expression": "1+'
    assert nodes_visited(done) == ["start", *["model", "tools"] * 2, "model", "end"]


@pytest.mark.parametrize(
    ("replies", "fields", "ending", "results"),
    [
        ([calling(SUM, ORDER)], {"max_steps": 1}, "step_limit", 1),
        ([calling(SUM)] * 3, {}, "repeated", 1),
        ([calling(("nothing", {}))] * 3, {}, "format_limit", 0),
        (["", Stream("Half", "length"), ""], {}, "format_limit", 0),
        ([calling(SUM), Failure(401)], {}, "provider_error", 1),
        ([calling(SUM)], {"first_step_only": True}, "first_step", 0),
    ],
)
def test_each_way_out_has_its_name(run, server, replies, fields, ending, results):
    done = run(*replies, **fields)
    assert (done.ending, len(texts(done, "observation"))) == (ending, results)
    assert len(server.requests) == len(replies)


def test_a_small_models_calls_are_text_both_ways(run, server, settings):
    written = json.dumps([{"name": SUM[0], "arguments": SUM[1]}])
    done = run(f"<|tool_call|>{written}", "84.", on=replace(settings, prompt="small"))
    assert (done.answer, "tools" in server.requests[0]) == ("84.", False)
    *_, asked, result = (turn["content"] for turn in server.requests[1]["messages"])
    assert (asked, result.splitlines()[0]) == (written, "Result of calculator: 84")


def test_tool_first_searches_before_the_model_is_asked(run, server):
    done = run("15 days.", question="annual leave", mode="tool_first")
    assert "15 days" in replies_to_calls(server.requests[0])[0]
    assert [(e.author, e.step) for e in done.events] == [("code", 1), ("tool", 1), ("model", 2)]
    assert nodes_visited(done) == ["start", "tool_first", "tools", "model", "end"]


def test_the_shortlist_is_all_that_is_shown_and_granted(run, server, downloaded):
    run(calling(SUM), "No.", question="What is the policy on annual leave?", mode="shortlist")
    shown = [tool["function"]["name"] for tool in server.requests[0]["tools"]]
    assert (shown[0], "calculator" in shown) == ("policy_search", False)
    assert "may not call" in replies_to_calls(server.requests[1])[0]
    done = run("Hi.", question="Why do otters hold hands?", mode="shortlist")
    assert (done.events[0].message.key, "tools" in server.requests[0]) == (
        "notice.none_fits",
        False,
    )


@pytest.mark.parametrize("mode", MODES)
def test_the_drawn_graph_is_part_of_the_compiled_one(settings, mode):
    spec = company_spec("Hi", replace(settings, embeddings=""), company_tools("en"), mode)
    model = ScriptedModel(spec, ChatModel(spec, settings.endpoint))
    graph = build_agent(spec, model, build_tools(spec, None)).get_graph()
    real = {tuple(end.partition(".")[0].strip("_") for end in edge[:2]) for edge in graph.edges}
    assert EDGES[mode] <= real
    assert {node for edge in EDGES[mode] for node in edge} == {n for edge in real for n in edge}


def test_a_follow_up_sees_the_conversation_only_with_memory(run, server):
    first = run(calling(ORDER), "In transit.", question="Where is A1002?")
    run("P0003.", question="What is in it?", change=lambda spec: following(first, spec))
    roles = [turn["role"] for turn in server.requests[0]["messages"]]
    assert roles == ["system", "user", "assistant", "tool", "assistant", "user"]
    assert "P0003" in replies_to_calls(server.requests[0])[0]
    run("In what?", question="What is in it?")
    assert len(server.requests[0]["messages"]) == 2


def test_a_fork_of_tool_calling_runs_on_from_the_learners_line(run, server, settings):
    first = run(calling(ORDER, SUM), "84.")
    server.script("85.")
    done = runner.finish(runner.start(forks.fork(first, 3, "85", SUM[0], settings), settings))
    assert replies_to_calls(server.requests[0])[1] == "85"
    assert [event.author for event in done.events] == ["model", "tool", "model", "learner", "model"]


def test_a_failed_answer_is_searched_again_with_the_feedback(run, server):
    failed = verdict(2, "Use the {calculator}.")
    done = run("99.", failed, calling(SUM), "84.", verdict(), change=with_critic)
    assert (done.answer, texts(done, "answer")) == ("84.", ["99.", "84."])
    assert "Use the {calculator}." in server.requests[2]["messages"][-1]["content"]
    assert server.requests[4]["messages"][-1]["content"].startswith("Evidence:\n84\n")
    assert [e.message.values for e in done.events if e.message] == [{"marked": "99"}, {}]


def test_three_failures_end_without_an_answer(rag_lab, server, downloaded):
    search = [action("usa_ict", "laws"), final("One.")]
    verdicts = ("Looks fine to me!", verdict(5, invented=True), verdict(3))
    server.script(*[reply for each in verdicts for reply in (*search, each)])
    status, out, _ = rag_lab("ask", "Which laws?", "--critic", "--json")
    done = json.loads(out)
    assert (status, done["ending"], done["answer"]) == (1, "insufficient_evidence", None)
    assert len(server.requests) == 9


@pytest.mark.parametrize(
    "reply",
    ["", "PASS", "{}", verdict()[:-9], verdict(9), verdict(True), verdict(invented=None), "[5, 5]"],
)
def test_a_verdict_that_cannot_be_read_is_no_pass(reply):
    assert read_verdict(reply) is None
    assert read_verdict(f"```json\n{verdict()}\n```").passes


@pytest.mark.parametrize(
    ("answer", "marked"),
    [
        ("There are 1200 of P0003. They cost $2.50.", []),
        ("There are 3 of P0004, says Oh Se-jin.", ["3", "P0004", "Oh", "Se-jin"]),
        ("1. The Development team has 120.", ["120"]),
        ("개발팀 오세진 부장은 1,200개라고 합니다.", ["오세진"]),
    ],
)
def test_the_plain_check_marks_numbers_and_names(answer, marked):
    assert unsupported(answer, ["P0003: 1,200 at 2.5 (Development, 개발팀)"]) == marked


def test_the_scorecard_judges_choice_input_and_answer_apart(rag_lab, server, monkeypatch):
    monkeypatch.setenv("RAG_LAB_CONCURRENCY", "1")
    server.script(
        *(calling(("calculator", {"expression": "80+4"})), "84"),
        *(calling(("policy_search", {"query": "latest notice"})), "A fire drill."),
        *("Hello!", "I have sent it.", "It is undefined."),
    )
    status, out, _ = rag_lab("experiment", "scorecard", "--live", "--json")
    scores = [(each["name"], each["correct"], each["n"]) for each in json.loads(out)["conditions"]]
    assert (status, scores) == (
        0,
        [("tool_choice", 4, 5), ("tool_input", 3, 5), ("final_answer", 3, 5)],
    )


@pytest.mark.parametrize(
    ("case", "aspect", "replies"),
    [
        ("card_mail", "final_answer", ["메일 보내는 기능을 제공하지 않습니다."]),
        ("card_mail", "final_answer", ["These tools do not support mail."]),
        ("card_notice", "tool_input", [calling(("policy_search", {"query": "최신"})), "판교"]),
    ],
)
def test_the_scorecard_takes_other_sound_wordings(server, settings, case, aspect, replies):
    card = scorecard.whole_set("ko")
    server.script(*replies)
    run = runner.finish(runner.start(card.spec(card.cell(aspect, case)[0], settings, {}), settings))
    assert card.grade_cell(aspect, case, [run]).outcome == "right"


def test_a_count_that_was_read_off_the_rows_has_its_source(server, settings):
    rows = "MATCH (p:Person)-[:BELONGS_TO]->(:Team {name: 'Development'}) RETURN p.name"
    headcount, outcomes = company.Company("en", ("model_decides",), ("headcount",)), []
    for replies in ([calling(("graph_query", {"query": rows})), "Four."], ["Four."]):
        server.script(*replies)
        spec = headcount.spec(headcount.run_keys()[0], settings, {})
        run = runner.finish(runner.start(spec, settings))
        outcomes.append(headcount.grade("headcount", [run]).outcome)
    assert outcomes == ["right", "wrong"]
