"""Replies that are one piece over and over, as a model in a loop writes them.

A reader that is quadratic takes minutes on these. benchmarks/growth.py has the times.
"""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from core.agent.answer_checks import unsupported
from core.agent.parser.labels import sections_so_far
from core.agent.parser.turn import parse_turn

OPENINGS = ["", "Action", "Action: ", "Action: None", "Action: search(", "Final Answer: ", "**"]
PIECES = [" ", "_", "\n", "*", "`", "-", "(", "1,", "A ", ". ", "<think>", "```\n", "가"]
PIECES += ["Thought: a\n", "Action: None\n", "Observation: b\n"]
ACTION = "Action: search\nAction Input: fees\n"
repeated = st.lists(st.sampled_from(PIECES), min_size=1, max_size=2).map("".join)


def long(piece):
    return piece * (30_000 // len(piece))


@settings(max_examples=25)
@given(st.sampled_from(OPENINGS), repeated)
@example("Action", " ")
@example("Action", "_")
@example("", "Action: None\n")
def test_a_long_repetition_gets_a_reading_and_does_not_change_the_action_before_it(opening, piece):
    reply = f"{opening}{long(piece)}!"
    turn = parse_turn(reply, ["search"])
    assert (turn.kind == "error") == bool(turn.mistake)
    assert all(section.text in reply for section in sections_so_far(reply))
    after = parse_turn(f"{ACTION}Observation: {reply}", ["search"])
    assert (after.tool, after.input) == ("search", "fees")


@settings(max_examples=15)
@given(repeated)
@example("\n")
@example("1,")
def test_the_plain_check_finds_a_number_behind_a_long_repetition(piece):
    assert "527" in unsupported(f"{long(piece)} and 527", ["52.7 " * 500])
