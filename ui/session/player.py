"""How much of a run is on show. It works by the clock, so redrawing never moves it."""

from dataclasses import dataclass, field

from core.agent.parser.draft import draft_cards
from core.runs.cards import cards_of, typed_so_far
from core.runs.events import Event
from core.runs.live_run import Snapshot
from core.runs.picture.frame import Frame
from core.runs.run import Run

# Replay time for each kind of card, against a Thought's.
DWELL = {"action": 0.8, "observation": 1.5, "answer": 2.0, "notice": 0.6}
# The seconds that a live run's card stays, however fast the server is.
LIVE_DWELL = {"action": 1.0, "observation": 2.0}
TYPING_SHARE = 0.6  # of a card's time; the rest is for reading


@dataclass
class Player:
    shown: int = 0  # events on show
    playing: bool = False
    beat: float = 3.0  # seconds for a Thought
    since: float = 0.0  # when the last card appeared
    typing: bool = False  # that card is being typed out
    following: bool = False  # it has caught up with a live run
    in_view: bool = True  # A replay waits while nobody can see it.
    quiz: bool = False
    guesses: dict[int, str] = field(default_factory=dict)  # by the Action's place in the events

    @property
    def is_moving(self) -> bool:
        return self.playing and (self.in_view or self.following)

    def advance(self, run: Run, now: float) -> None:
        self.shown = min(self.shown, len(run.events))  # Another language's run may be shorter.
        if not self.is_moving:
            return
        while self.shown < len(run.events) and not self.must_guess(run):
            if now < self._due(run):
                return
            self.shown, self.since, self.typing = self.shown + 1, now, not self.following
        if self.following or now >= self._due(run):
            self.typing = False
            at_end = self.shown == len(run.events)
            self.following = at_end and not run.ending
            self.playing = not (at_end and run.ending)

    def is_up_to_date(self, run: Run, now: float) -> bool:
        """Whether what a live model is writing may take the last card's place."""
        return self.following and self.shown == len(run.events) and now >= self._due(run)

    def play(self, run: Run, now: float) -> None:
        if self.shown == len(run.events) and run.ending:
            self.shown, self.guesses = 0, {}
        self.playing = self.in_view = True
        self.since = now - self.beat * max(DWELL.values())

    def pause(self) -> None:
        self.playing = self.typing = self.following = False

    def go_to(self, run: Run, shown: int) -> None:
        self.pause()
        self.shown = min(max(shown, 0), len(run.events))

    def guess(self, tool: str, now: float) -> None:
        self.guesses[self.shown] = tool
        self.shown, self.since, self.following = self.shown + 1, now + self.beat / 2, False

    def must_guess(self, run: Run) -> bool:
        if not self.quiz or self.shown >= len(run.events) or self.shown in self.guesses:
            return False
        coming = run.events[self.shown]
        return coming.kind == "action" and coming.author == "model"

    def typed(self, event: Event, now: float) -> str:
        """As much of the last card as the replay has typed."""
        if not self.typing or event.author != "model":
            return event.text
        share = (now - self.since) / (self._dwell(event) * TYPING_SHARE)
        return event.text[: int(len(event.text) * max(share, 0)) + 1]

    def _dwell(self, event: Event) -> float:
        if self.following:
            return LIVE_DWELL.get(event.kind, 0)
        return self.beat * DWELL.get(event.kind, 1)

    def _due(self, run: Run) -> float:
        if self.following and self.shown < len(run.spec.script) and not run.spec.code:
            return self.since  # A retry or a fork begins with steps that were watched before.
        return self.since + (self._dwell(run.events[self.shown - 1]) if self.shown else 0)


def beat_to_last(run: Run, seconds: float) -> float:
    """The beat at which the whole run plays in this time."""
    return seconds / (sum(DWELL.get(event.kind, 1) for event in run.events) or 1)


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
