"""The moment that a player has reached. No Streamlit here: it only decides."""

from core.agent.parser.draft import draft_cards
from core.runs.cards import cards_of, typed_so_far
from core.runs.live_run import Snapshot
from core.runs.picture.frame import Frame
from ui.session.player import Player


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
