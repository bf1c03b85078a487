import pytest

from core.base.messages import message
from core.runs.cards import cards_of, typed_so_far
from core.runs.events import Event, notice

PASSING = '{"faithfulness": 5, "completeness": 4, "hallucination": false, "feedback": "Sound."}'


def line(kind, text, tool=None):
    return Event(kind=kind, author="model", text=text, tool=tool)


def test_an_action_and_its_input_have_a_card_each():
    cards = cards_of(line("thought", "Hm."), line("action", "laws", "usa_ict"))
    assert [(card.label("en"), card.words("en")) for card in cards] == [
        ("Thought", "Hm."),
        ("Action", "usa_ict"),
        ("Action Input", "laws"),
    ]


@pytest.mark.parametrize(
    ("event", "shown"),
    [
        (line("thought", "I should look."), "I sh"),
        (line("action", "I should look.", "usa_ict"), "I sh"),
        (line("action", "", "usa_ict"), "usa_ict"),  # a first step, cut off before its input
        (line("verdict", PASSING), "✓ Passes. Faithfulness 5 of 5, completeness 4 of 5.\nSound."),
        (line("observation", ""), "(The search found no passage.)"),
    ],
)
def test_what_a_replay_shows_part_way_through_a_card(event, shown):
    assert typed_so_far(cards_of(event), event.text[:4])[-1].words("en") == shown


def test_a_notice_is_in_the_readers_language():
    said = message("notice.keywords_only")
    assert cards_of(notice(said))[0].words("ko") == said.say("ko") != said.text
