"""One moment of a run, as the trace view draws it. No Streamlit here: it only decides."""

from dataclasses import dataclass

from core.agent.parser.draft import draft_cards
from core.runs.cards import Card, cards_of, typed_so_far
from core.runs.live_run import Snapshot
from ui.session.player import Player


@dataclass(frozen=True)
class Frame:
    step: int
    cards: tuple[Card, ...]  # of this step alone, so that it fits one screen
    waiting: bool  # for a live model's first word

    @property
    def node(self) -> str | None:
        """The place in the loop diagram."""
        places = {"input": "action", "correction": "observation", "unreadable": "thought"}
        places["verdict"] = "answer"
        kinds = [card.kind for card in self.cards if card.kind not in ("notice", "invented")]
        return places.get(kinds[-1], kinds[-1]) if kinds else None


def frame_at(now: Snapshot, player: Player, clock: float) -> Frame:
    shown = now.run.events[: player.shown]
    step = shown[-1].step if shown else 1
    draft = draft_cards(now, hide_action=player.quiz) if player.following else []
    if draft:
        step = (now.call or now.run.calls[-1]).step
    cards = cards_of(*(event for event in shown if event.step == step))
    if cards and not draft:
        cards = typed_so_far(cards, player.typed(shown[-1], clock))
    return Frame(step, (*cards, *draft), waiting=player.following and not draft)
