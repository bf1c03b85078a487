"""Where an answer's numbers and names come from."""

import pytest

from core.experiments.graders.sources import sources_of
from core.runs.events import Event, Passage

KOREAN = (
    "쌍둥이는 680,000원을 더 낸다. 수유 상담은 젖샘방에서 한다. 면회는 2시간, 주차는 2일까지 된다."
)
ENGLISH = "The act gives $52.7 billion. Rapidus works with IBM. Stay two nights. Ask for P0003."


def check(answer, passage, question="?"):
    source = Passage(file="a.pdf", page=9, text=passage)
    seen = Event(
        kind="observation", author="tool", step=1, text=f"[a.pdf p.9] {passage}", sources=(source,)
    )
    found, missing, _ = sources_of(answer, question, [seen])
    return [(each.text.split()[0], *words) for each, words in found.items()], missing


@pytest.mark.parametrize(
    ("answer", "passage", "found", "missing"),
    [
        ("68만 원입니다.", KOREAN, [("쌍둥이는", "680,000")], []),
        ("68원입니다.", KOREAN, [], ["68"]),
        ("86만 원입니다.", KOREAN, [], ["86만"]),
        ("젖샘방으로 가세요.", KOREAN, [("수유", "젖샘방")], []),
        ("토닥마루로 가세요.", KOREAN, [], []),
        ("527억 달러입니다.", ENGLISH, [("The", "52.7 billion")], []),
        ("It is $52.7 million.", ENGLISH, [], ["52.7 million"]),
        ("1. Its partner is IBM, an American firm.", ENGLISH, [("Rapidus", "IBM")], []),
        ("You stay 2 nights, or 9.", ENGLISH, [("Stay", "")], ["9"]),
        ("Ask for P0003 or P0004.", ENGLISH, [("Ask", "P0003")], ["P0004"]),
        ("So (a.pdf p.9, page 8).", ENGLISH, [], ["8"]),
        ("9쪽에 있습니다.", KOREAN, [], []),
        ("Dogs cost 5.", "Cats cost 5. Dogs cost 5 too.", [("Dogs", "5")], []),
    ],
)
def test_each_is_linked_or_marked(answer, passage, found, missing):
    assert check(answer, passage) == (found, missing)


def test_what_the_question_says_is_not_marked():
    assert check("Order A1002 has 14 items.", ENGLISH, "Has A1002 14 items?") == ([], [])
