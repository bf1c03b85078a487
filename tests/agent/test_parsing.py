import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.agent.parser.labels import sections_so_far
from core.agent.parser.turn import parse_turn

# Model-written replies with model-labelled readings.
LINES = (Path(__file__).parents[1] / "data" / "react_turns.jsonl").read_text("utf-8").splitlines()
TOOLS = ["search", "web_search", "calculator"]


@pytest.mark.parametrize("case", [*map(json.loads, LINES)], ids=lambda case: case["id"])
def test_reported_forms(case):
    turn = parse_turn(case["text"], case["tools"])
    assert {name: getattr(turn, name) for name in case["expect"]} == case["expect"]


@pytest.mark.parametrize(
    "reply",
    [
        "Thought: a\r\nAction: search\r\nAction Input: fees\r\n",
        "THOUGHT: a\nACTION: SEARCH\nACTION INPUT: fees",
        "thought: a\naction: [search]\naction_input: 'fees'",
        "**Thought**: a\n**Action**: search\n**Action Input**: fees",
        "**Action: search**\n**Action Input: fees**",
        "1. Thought: a\n2. Action: search\n3. Action Input: fees",
        "1. **Action:** search\n2. **Action Input:** `fees`",
        "- Action: search\n- Action Input: fees",
        "### Action\nsearch\n### Action Input\nfees",
        "Action 1: search\nAction Input 1: fees",
        "Action : search\nAction Input :\nfees",
        "행동(Action): search\n행동 입력(Action Input): \u201cfees\u201d",
        "액션\uff1a search 도구\n액션 입력\uff1a fees",
        "Thought: I must look. Action: search Action Input: fees",
        "Action: search, Action Input: fees",
        "Action: I will use the search tool.\nAction Input: fees",
        "Action: search[fees]",
        "Action: `search(query='fees')`",
        "Action: search()\nAction Input: fees",
        "Action: search (the handbook)\nAction Input: fees",
        'Action: search\nAction Input: {"query": "fees"}',
        "Action: search\nAction Input: ```\nfees\n```",
        "Action: search\nAction Input: **fees**",
        "Thought: a\n```\nAction: search\nAction Input: fees\n```\nI will wait.",
        "```\nAction: search\nAction Input: fees\n```\nI will wait.",
        "```\nAction: search\nAction Input: fees",
        "Action: search\nAction Input: fees\n\nPlease wait for the result.",
        "Action: search\nAction Input: fees\n**Observation:** 5 won\nFinal Answer: 5 won",
        "Action: search\nAction Input: fees\n관찰: 5원\n최종 답변: 5원",
        "Action: search\nAction Input: fees\nObservation",
        "Action: search\nAction Input: fees Observation: 5 won",
        "Action: search\nAction Input: fees\nAction: calculator\nAction Input: 1 + 1",
        "Question: fees?\nThought: a\nAction: search\nAction Input: fees",
        "Action: calculator\nAction Input: 1\n</think>\nAction: search\nAction Input: fees",
        "Final Answer: no idea</think>Action: search\nAction Input: fees",
        "<think>Action: calculator\nAction Input: 1</think>Action: search\nAction Input: fees",
        "Thought: too early for a Final Answer: look first.\nAction: search\nAction Input: fees",
    ],
)
def test_one_action_in_any_dress(reply):
    turn = parse_turn(reply, TOOLS)
    assert (turn.kind, turn.tool, turn.input) == ("action", "search", "fees")


@pytest.mark.parametrize(
    "tool_input",
    [
        "2 ** 3",
        "**2 + 3**2",
        "SELECT * FROM t WHERE name = 'Kim'",
        "SELECT *\nFROM t\nWHERE a = 1",
        '"CHIPS Act" and "BEAD"',
        "'a' OR 'b'",
        'the "Digital Cliff"',
        '{"a": 1, "b": 2}',
        "class action: who may sue",
        "(1 + 2) * (3 + 4)",
    ],
)
def test_input_is_kept_as_written(tool_input):
    assert parse_turn(f"Action: calculator\nAction Input: {tool_input}", TOOLS).input == tool_input


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("I know it. Final Answer: 9", "9"),
        ("final answer:\n9", "9"),
        ("Final Answer: **9**", "**9**"),
        ("**Final Answer: 9**", "9"),
        ("최종 답변: 9개", "9개"),
        ("```\nThought: a\nFinal Answer: 9\n```", "9"),
        ("Final Answer: Run:\n```python\nprint(9)\n```", "Run:\n```python\nprint(9)\n```"),
        ("Action: N/A\nFinal Answer: 9", "9"),
        ("Action: 없음\nAction Input: 없음\nFinal Answer: 9", "9"),
        ("Action: Final Answer\nAction Input: 9", "9"),
        ("Final Answer: 9\n\nThought: more\nAction: search\nAction Input: pears", "9"),
        ("Final Answer: 9\nQuestion: And pears?\nThought: more", "9"),
        (
            "Final Answer: It writes:\nAction: x\nAction Input: y",
            "It writes:\nAction: x\nAction Input: y",
        ),
        ("Final Answer: Models draft in <think> tags.", "Models draft in <think> tags."),
    ],
)
def test_final_answers(reply, answer):
    turn = parse_turn(reply, TOOLS)
    assert (turn.kind, turn.answer) == ("final", answer)


@pytest.mark.parametrize(
    ("reply", "mistake"),
    [
        (" \n", "empty"),
        ("<think>\nAction: search\nAction Input: fees", "empty"),
        ("Hello!", "no_action"),
        ("Action: None", "empty_answer"),
        ("Action: N/A - I know it", "empty_answer"),
        ("Action: No tools are needed.", "empty_answer"),
        ("Action: None입니다", "empty_answer"),
        ("Action: name", "unknown_tool"),
        ("Action: navigate\nAction Input: x\nFinal Answer: Made up.", "unknown_tool"),
        ("Action: NASA data\nAction Input: x", "unknown_tool"),
        ("Action: nonexistent", "unknown_tool"),
        ("Action: null-check", "unknown_tool"),
        ("Action: na.lookup", "unknown_tool"),
        ("Thought: done\nFinal Answer:", "empty_answer"),
        ("**Final Answer:** \n", "empty_answer"),
        ("Action: search\nAction Input:", "no_input"),
        ('Action: search\nAction Input: ""', "no_input"),
        ("Action: search and calculator\nAction Input: fees", "several_tools"),
        ("Action: research\nAction Input: fees", "unknown_tool"),
        ("Action: browser\nAction Input: a\nObservation: b\nFinal Answer: b", "unknown_tool"),
    ],
)
def test_each_mistake_is_named(reply, mistake):
    turn = parse_turn(reply, TOOLS)
    assert (turn.kind, turn.mistake, turn.tool, turn.answer) == ("error", mistake, None, None)


@pytest.mark.parametrize("written", ["web_search", "Web Search", "web\\_search", "web-search"])
def test_a_name_that_holds_another(written):
    assert parse_turn(f"Action: {written}\nAction Input: x", TOOLS).tool == "web_search"


def test_a_half_written_label_is_not_shown():
    assert [s.text for s in sections_so_far("Thought: look\nActio")] == ["look"]
    assert [s.text for s in sections_so_far("Action: a\nAction Input: b\nObservation: c")] == [
        "a",
        "b",
    ]


PIECES = ["Thought:", "Action:", "Action Input:", "Final Answer:", "Observation:", "search", "**"]
PIECES += ["\n", "\r\n", " ", "```", '"', "<think>", "</think>", "(", ")", "None", "가"]
words = st.text("abcxyz가나다0123", min_size=1, max_size=8)
phrases = st.lists(words, min_size=1, max_size=5).map(" ".join)


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map("".join))
def test_any_text_gets_a_usable_reading(reply):
    turn = parse_turn(reply, TOOLS)
    sections_so_far(reply)
    assert (turn.kind == "action") == (turn.tool in TOOLS and bool(turn.input))
    assert (turn.kind == "final") == bool(turn.answer)
    assert (turn.kind == "error") == bool(turn.mistake)


@given(
    phrases,
    st.sampled_from(TOOLS),
    phrases,
    st.sampled_from(["{}:", "**{}:**", "**{}**:", "{} 2:", "- {}:"]),
    st.sampled_from([str, str.upper, str.lower]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_dress_changes_nothing_and_inventions_stay_out(thought, tool, query, form, case, line_end):
    parts = {"Thought": thought, "Action": tool, "Action Input": query, "Observation": "MADE UP"}
    reply = line_end.join(f"{form.format(case(label))} {text}" for label, text in parts.items())
    turn = parse_turn(reply, TOOLS)
    assert turn.for_scratchpad() == f"Thought: {thought}\nAction: {tool}\nAction Input: {query}"
    assert "MADE UP" in turn.invented
