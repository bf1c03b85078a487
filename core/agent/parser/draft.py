"""The cards of a reply that is still arriving, before it can be parsed."""

from typing import cast

from core.agent.parser.labels import sections_so_far
from core.runs.cards import Card, CardKind
from core.runs.live_run import Snapshot
from core.runs.run import Run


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
    if _is_judging(now.run):
        return [Card("verdict", "model", call.reply)] if call.reply else []
    if now.run.spec.strategy == "tool-calling" and call.reply.lstrip().startswith(("[", "{", "<")):
        return [] if hide_action else [Card("action", "model", call.reply)]
    if now.run.spec.strategy in ("plain", "solve", "tool-calling"):
        return [Card("answer", "model", call.reply)] if call.reply else []
    hidden = ("action", "input") if hide_action else ()
    sections = sections_so_far(call.reply)
    return [
        Card(cast(CardKind, s.label), "model", s.text) for s in sections if s.label not in hidden
    ]


def _is_judging(run: Run) -> bool:
    kinds = [event.kind for event in run.events if event.kind != "notice"]
    return bool(run.spec.critic) and kinds[-1:] == ["answer"]
