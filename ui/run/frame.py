"""One moment of a run, as the trace view draws it. No Streamlit here: it only decides."""

from dataclasses import dataclass
from typing import NamedTuple

from core.agent.parser.labels import sections_so_far
from core.runs.events import Author, Event, Passage
from core.runs.live_run import Snapshot
from core.runs.run import Run
from ui.session.player import Player


class Card(NamedTuple):
    kind: str  # an event's kind, or "input" for an Action Input
    author: Author
    text: str
    event: Event | None = None  # None while the model is still writing it

    @property
    def tool(self) -> str | None:
        return self.event.tool if self.event else None

    @property
    def sources(self) -> tuple[Passage, ...]:
        return self.event.sources if self.event else ()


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


def cards_of(event: Event) -> list[Card]:
    if event.kind == "action":
        action = Card("action", event.author, event.tool or "", event)
        # An experiment may cut a first step off before its input.
        return [action, Card("input", event.author, event.text, event)] if event.text else [action]
    return [Card(event.kind, event.author, event.text, event)]


def frame_at(now: Snapshot, player: Player, clock: float) -> Frame:
    shown = now.run.events[: player.shown]
    step = shown[-1].step if shown else 1
    draft = draft_cards(now, hide_action=player.quiz) if player.following else []
    if draft:
        step = (now.call or now.run.calls[-1]).step
    cards = [card for event in shown if event.step == step for card in cards_of(event)]
    if cards and not draft:
        cards[-1] = cards[-1]._replace(text=player.typed(shown[-1], clock))
    return Frame(step, (*cards, *draft), waiting=player.following and not draft)


def draft_cards(now: Snapshot, *, hide_action: bool = False) -> list[Card]:
    """The reply that is arriving token by token."""
    call = now.call
    if not call:
        # Between a reply's last token and its events, keep it on show.
        call = now.run.calls[-1] if now.run.calls and now.run.calls[-1].finish_reason else None
        if not (call and call.sent):
            return []
        if any(e.step == call.step and e.author == "model" for e in now.run.events):
            return []
    if now.run.spec.probe and call.step > 1:  # A probe's reply is not a step.
        return []
    if _is_judging(now.run):
        return [Card("verdict", "model", call.reply)] if call.reply else []
    if now.run.spec.strategy == "tool-calling" and call.reply.lstrip().startswith(("[", "{", "<")):
        return [] if hide_action else [Card("action", "model", call.reply)]
    if now.run.spec.strategy in ("plain", "solve", "tool-calling"):
        return [Card("answer", "model", call.reply)] if call.reply else []
    hidden = ("action", "input") if hide_action else ()
    sections = sections_so_far(call.reply)
    return [Card(s.label, "model", s.text) for s in sections if s.label not in hidden]


def _is_judging(run: Run) -> bool:
    kinds = [event.kind for event in run.events if event.kind != "notice"]
    return bool(run.spec.critic) and kinds[-1:] == ["answer"]
