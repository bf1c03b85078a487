"""The links and marks in a live answer's card."""

import json

from core.running import runner
from core.running.specs import new_spec, with_critic
from core.runs.cards import cards_of
from core.runs.picture.cards import card_html
from tests.openai_server import action, final
from ui.run.answer_sources import CheckedAnswer, with_marks


def test_they_replace_the_plain_checks_card_and_the_answer_stays_text(server, settings):
    verdict = {"faithfulness": 5, "completeness": 5, "hallucination": False, "feedback": "Good."}
    server.script(action("usa_ict", "main laws"), final("<b>1996</b>, 4321"), json.dumps(verdict))
    spec = with_critic(new_spec("Which laws?", settings, embeddings=False))
    run = runner.finish(runner.start(spec, settings))
    answer, notice, judged = run.events[-3:]
    assert notice.message.key == "notice.unsupported"

    shown = CheckedAnswer(run, answer).applied_to(cards_of(answer, notice, judged))
    assert [card.kind for card in shown] == ["answer", "verdict"]
    markup = card_html(shown[0], "en")
    assert '&lt;b&gt;<a class="sourced" href="#source-0"' in markup
    assert '<mark class="unsourced">4321</mark>' in markup


def test_a_number_is_not_marked_inside_a_longer_one():
    assert "".join(with_marks("15, 5.5, 1,5 or 5.", ["5"])) == "15, 5.5, 1,5 or <mark>5</mark>."
