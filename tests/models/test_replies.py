"""Replies and errors in the forms that real servers send."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.agent.parser.turn import parse_turn
from core.small_model.text_calls import calls_in_text
from tests.conftest import KEY, texts
from tests.models.conftest import calls, notices
from tests.openai_server import Chunks, Stream, Whole, action, chunk, final

CASES = sorted((Path(__file__).parents[1] / "data" / "replies").glob("*.json"))
ORDER, SUM = ["order_status", "A1002"], ["calculator", "3*4"]
ORDER_JSON, SUM_JSON = '{"order_id": "A1002"}', '{"expression": "3*4"}'


def streamed(*deltas):
    return Chunks([*map(chunk, deltas), chunk(finish="stop")])


@pytest.mark.parametrize("file", CASES, ids=lambda file: file.stem)
def test_a_reported_reply_is_read_rightly(server, run_with, file):
    case = json.loads(file.read_text("utf-8"))
    replies = list(case["replies"])

    def reply(request):
        if "needs" in case and server.requests[1:] and case["needs"] not in json.dumps(request):
            return Whole(400, case["refusal"])
        if "stop_cuts_reasoning" in case and "stop" in request:
            return Stream("", reasoning=case["stop_cuts_reasoning"])
        return streamed(*replies.pop(0)) if isinstance(replies[0], list) else replies.pop(0)

    server.script(otherwise=reply)
    run = run_with(case["strategy"], case["question"])
    assert {"calls": calls(run), "answer": run.answer} == case["right"]
    assert not texts(run, "unreadable")
    assert min(event.step for event in run.events if event.author == "model") == 1


ONE, ONE_JSON = ["calculator", "1"], '{"expression": "1"}'


def piece(name=None, arguments="", **beside):
    return {"tool_calls": [{"function": {"name": name, "arguments": arguments}, **beside}]}


@pytest.mark.parametrize(
    ("deltas", "right"),
    [
        ([piece("order_status", {"order_id": "A1002"}, index=0)], [ORDER]),
        ([piece("order_status", "{}", index=1, id="a"), piece(None, ORDER_JSON, index=1)], [ORDER]),
        ([piece("order_status", p, index=0) for p in (ORDER_JSON[:9], ORDER_JSON[9:])], [ORDER]),
        ([piece("order_status", ORDER_JSON, index=0, id="a")] * 2, [ORDER]),
        (
            [piece("order_status", '{"order', index=0, id="a"), piece("", ORDER_JSON[7:], id="b")],
            [ORDER],
        ),
        ([{"function_call": {"name": "order_status", "arguments": ORDER_JSON}}], [ORDER]),
        ([piece("order_status", ORDER_JSON), piece("calculator", SUM_JSON)], [ORDER, SUM]),
        (
            [piece("calculator", each, index=0) for each in (SUM_JSON, '{"expression": "1"}')],
            [SUM, ["calculator", "1"]],
        ),
        (
            [
                piece("order_status", index=0, id="a"),
                piece("calculator", index=1, id="a"),
                piece(None, ORDER_JSON, index=0),
                piece(None, SUM_JSON, index=1),
            ],
            [ORDER, SUM],
        ),
        ([piece("calculator", SUM_JSON, id="a"), piece(None, ONE_JSON)], [SUM, ONE]),
        ([piece("calculator", each, id="a") for each in (SUM_JSON, ONE_JSON)], [SUM, ONE]),
        ([piece("calculator", f"{{}}{SUM_JSON}{SUM_JSON},\n{ONE_JSON}")], [SUM, ONE]),
        ([piece("calculator"), *(piece(None, c) for c in f"{SUM_JSON} {ONE_JSON}")], [SUM, ONE]),
        ([piece("calculator"), *(piece(None, c) for c in SUM_JSON * 2)], [SUM]),
        ([piece("calculator", SUM_JSON), piece(None, "{}")], [SUM]),
        ([piece("order_status", '{"order_id": "}'), piece(None, '{"}')], [["order_status", "}{"]]),
    ],
)
def test_calls_are_put_together_however_they_are_cut(server, run_with, deltas, right):
    server.script(streamed(*deltas), "Done.")
    run = run_with("tool-calling")
    assert (calls(run), run.answer, texts(run, "correction")) == (right, "Done.", [])
    results = [turn for turn in server.requests[1]["messages"] if turn["role"] == "tool"]
    assert len({turn["tool_call_id"] for turn in results}) == len(right)


def test_a_second_object_that_is_cut_off_does_not_cost_the_first(server, run_with):
    server.script(streamed(piece("calculator", SUM_JSON), piece(None, ONE_JSON[:9])), "Done.")
    run = run_with("tool-calling")
    assert (calls(run), len(texts(run, "correction"))) == ([SUM], 1)


AS_JSON = f'{{"name": "order_status", "arguments": {ORDER_JSON}}}'


@pytest.mark.parametrize(
    "written",
    [
        f"Let me look.\n<tool_call>\n{AS_JSON}\n</tool_call>",
        f"<|python_tag|>{AS_JSON.replace('arguments', 'parameters')}",
        f"[TOOL_CALLS] [{AS_JSON}]",
        f"[TOOL_CALLS]order_status[ARGS]{ORDER_JSON}",
        f"One moment. [TOOL_REQUEST]{AS_JSON}[END_TOOL_REQUEST]",
        f"<function=order_status>{ORDER_JSON}</function>",
        f"<function=order_status{ORDER_JSON}</function>",
        "<tool_call>\n<function=order_status>\n<parameter=order_id>A1002</parameter></function>",
        '<invoke name="order_status"><parameter name="order_id">A1002</parameter></invoke>',
        "<tool_call>order_status\n<arg_key>order_id</arg_key>\n<arg_value>A1002</arg_value>",
        json.dumps({"type": "function", "function": {"name": ORDER[0], "arguments": ORDER_JSON}}),
    ],
)
def test_a_call_in_a_models_own_markup(written):
    assert [(c.name, c.arguments) for c in calls_in_text(written)] == [(ORDER[0], ORDER_JSON)]
    if "<" in written:
        assert len(calls_in_text(f"{written}\n{written}")) == 2


@pytest.mark.parametrize(
    "answer",
    [
        "Qwen wraps its calls in <tool_call> tags.",
        f"A call looks like {AS_JSON}.",
        " " * 200_000 + "<tool_call>" + " " * 200_000 + "x" + "_" * 200_000,
    ],
    ids=["a tag", "an example", "rows of spaces"],
)
def test_an_answer_is_not_taken_for_a_call(answer):
    assert calls_in_text(answer) == ()


@pytest.mark.parametrize(
    "written",
    [
        f"<tool_call>{AS_JSON}\n{AS_JSON}</tool_call> That is all.",
        f"One moment. <|python_tag|>{AS_JSON}; {AS_JSON}",
        f"<function=order_status>{ORDER_JSON}{ORDER_JSON}</function>",
    ],
)
def test_two_objects_under_one_tag_are_two_calls(written):
    assert [call.arguments for call in calls_in_text(written)] == [ORDER_JSON] * 2


MARKUP = ["<tool_call>", "<function=a>", "<parameter=b>", "</parameter>", "[TOOL_CALLS]", " ", "a"]


@given(st.lists(st.sampled_from([*MARKUP, AS_JSON, '{"name"', ": 1", "[", "]", "}", ","])))
def test_no_text_breaks_the_reader_of_calls(pieces):
    assert all(isinstance(call.arguments, str) for call in calls_in_text("".join(pieces)))


def test_a_server_that_does_not_stream(server, run_with):
    said = {"content": final("Shipped."), "reasoning_content": "Hm."}
    server.script(Whole(200, {"choices": [{"message": said, "finish_reason": "STOP"}]}))
    run = run_with()
    assert (run.answer, run.calls[0].reasoning) == ("Shipped.", "Hm.")


def test_a_stop_inside_written_reasoning_is_asked_again_without_one(server, run_with):
    server.script("<think>The form is\nAction: x", action(*ORDER), final("Shipped."))
    run = run_with()
    assert (calls(run), notices(run)) == ([ORDER], ["refused_stop"])


WORDS = "The moon is in the wrong phase."


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (400, {"error": WORDS}),
        (400, [{"error": {"code": 400, "message": WORDS}}]),
        (400, {"object": "error", "message": WORDS}),
        (400, {"error": {"message": "Provider returned error", "metadata": {"raw": WORDS}}}),
        (400, {"errors": [{"code": 7, "message": WORDS}]}),
        (400, {"unheard_of": WORDS}),
        (401, {"detail": f"{WORDS} {KEY}"}),
        (402, WORDS),
        (404, {"error": {"message": WORDS}}),
        (422, {"detail": [{"loc": ["body"], "msg": WORDS}]}),
    ],
)
def test_an_error_keeps_the_servers_words(server, run_with, status, body):
    server.script(Whole(status, body))
    run = run_with()
    assert WORDS in run.problem.text and WORDS in run.problem.say("ko")
    assert KEY not in run.to_json()


@pytest.mark.parametrize(
    "reply",
    [
        "<reasoning>Final Answer: 7</reasoning>\nAction: calculator\nAction Input: 3*4",
        "[THINK]\nFinal Answer: 7[/THINK]Action: calculator\nAction Input: 3*4",
        "<|channel>thought\nFinal Answer: 7<channel|>Action: calculator\nAction Input: 3*4",
        "<|channel|>analysis<|message|>\nFinal Answer: 7<|end|><|start|>assistant<|channel|>"
        "final<|message|>Action: calculator\nAction Input: 3*4",
        "Final Answer: 7? No. </think> I will multiply.\nAction: calculator\nAction Input: 3*4",
        "Action: calculator\nAction Input: 3*4\nObs",
        'Action: calculator\nAction Input: {expression: "3*4"}',
        'Action: calculator\nAction Input: expression="3*4"',
    ],
)
def test_an_action_among_a_models_own_marks(reply):
    turn = parse_turn(reply, ["calculator"])
    assert [turn.tool, turn.input] == SUM


@pytest.mark.parametrize("answer", ["It ends with `</think>` there.", "The mark is\nO"])
def test_an_answer_that_only_looks_like_such_marks_stays_whole(answer):
    assert parse_turn(final(answer), []).answer == answer
