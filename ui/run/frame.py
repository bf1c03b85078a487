"""One moment of a run, as the trace view draws it. No Streamlit here: it only decides."""

from dataclasses import dataclass

from core.agent.parser.draft import draft_cards
from core.runs.cards import Card, cards_of, typed_so_far
from core.runs.live_run import Snapshot
from ui.session.player import Player

OUTCOMES = ("observation", "answer", "correction")
OPENS_A_TURN = ("action", "input", "observation", "answer")


@dataclass(frozen=True)
class Frame:
    step: int
    cards: tuple[Card, ...]  # of this step alone, so that it fits one screen
    waiting: bool  # for a live model's first word

    @property
    def latest_turn(self) -> tuple[list[Card], list[Card]]:
        """What was last asked for, and what came of it. A step may make several searches."""
        asked: list[Card] = []
        outcome: list[Card] = []
        for card in self.cards:
            if card.kind in OPENS_A_TURN and any(each.kind == "observation" for each in outcome):
                asked, outcome = [], []
            (outcome if outcome or card.kind in OUTCOMES else asked).append(card)
        return asked, outcome


def frame_at(now: Snapshot, player: Player, clock: float) -> Frame:
    shown = now.run.events[: player.shown]
    step = shown[-1].step if shown else 1
    is_live = player.is_up_to_date(now.run, clock)
    draft = draft_cards(now, hide_action=player.quiz) if is_live else []
    if draft:
        step = (now.call or now.run.calls[-1]).step
    cards = cards_of(*(event for event in shown if event.step == step))
    if cards and not draft:
        cards = typed_so_far(cards, player.typed(shown[-1], clock))
    return Frame(step, (*cards, *draft), waiting=is_live and not draft)
