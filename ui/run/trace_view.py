"""The one view of a run, live or recorded: controls, the current step's cards, and its ending."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

import streamlit as st

from core.course.questions import Question
from core.running import runner
from core.runs.cards import Card
from core.runs.live_run import LiveRun, Snapshot
from core.runs.picture.frame import Frame
from core.runs.run import Run
from ui.run.answer_sources import CheckedAnswer
from ui.run.cards import draw_cards, draw_observation
from ui.run.passage import open_passage
from ui.session.player import Player, frame_at
from ui.session.transient import Transient
from ui.session.visitor import say, t, visitor
from ui.widgets.html import alert, draw, literal, tag
from ui.widgets.polling import keep_drawing
from ui.widgets.status import status_html

IDLE_SECONDS = 0.3  # A click waits at most this long for the loop that follows a run.
PLAYERS = Transient("players", dict[str, Player], "rehearsal")


@dataclass
class TraceView:
    source: LiveRun | Snapshot
    player: Player
    question: Question | None = None  # if the facts that it needs are known

    def __post_init__(self) -> None:
        self.now, self.frame = self._look()
        self._checked: CheckedAnswer | None = None

    @property
    def run(self) -> Run:
        return self.now.run

    @property
    def shows_ending(self) -> bool:
        """A replay keeps its ending for last. A live run tells it at once, on any card."""
        at_end = self.player.shown == len(self.run.events)
        return bool(self.run.ending) and (at_end or isinstance(self.source, LiveRun))

    def controls(self) -> None:
        player, run = self.player, self.run
        last = player.shown == len(run.events)
        _button("back", "chevron_left", lambda: self._move(-1), player.shown == 0)
        if player.playing:
            _button("pause", "pause", player.pause)
        else:
            name = "replay" if last and run.ending else "play"
            _button(name, "play_arrow", lambda: player.play(self._latest().run, time.monotonic()))
        blocked = (last and bool(run.ending)) or player.must_guess(run)
        _button("next", "chevron_right", lambda: self._move(+1), blocked)
        if isinstance(live := self.source, LiveRun):
            _button("stop", "stop", lambda: self._stop(live), bool(run.ending))

    def stage(self) -> None:
        """With no picture."""
        with st.container(horizontal=True, gap="xsmall"):
            self.controls()
        self.narrate()
        self._draw_cards(self.frame.cards, follows=True)
        self._quiz()
        self._ending()

    def narrate(self) -> None:
        """Where the facts that a question needs are known, it says how many have been found."""
        shown, language = self.run.events[: self.player.shown], self.run.spec.language
        facts = self.question.fact if self.question else ()
        found = [any(fact.is_found_by(event, language) for event in shown) for fact in facts]
        sentence = self.frame.narration(self.run, visitor().language, found or None)
        step = tag("b", "", t("trace.step", step=self.frame.step))
        draw(tag("p", "narration", step, " ", sentence, aria_live="polite"))

    def cards_side_by_side(self) -> None:
        """What the model asked for, beside what came of it."""
        asked, outcome = self.frame.latest_turn
        self._checked = self._check(outcome)
        with st.container(key="step-cards"):
            if outcome and not asked:
                left = right = st.container(gap="xsmall")
            else:
                answers = any(card.kind == "answer" for card in outcome)
                left, right = st.columns([1, 2] if answers else 2, gap="xsmall")
        with left.container(key="asked"):
            self._draw_cards(asked, follows=not outcome)
        with right.container(key="outcome", gap="xsmall"):
            self._draw_cards(outcome, follows=bool(outcome))
            self._quiz()
        self._ending()
        if self._checked:
            self._checked.draw_sources()

    def _check(self, cards: Sequence[Card]) -> CheckedAnswer | None:
        """A recording has its checklist, and a run with no tools has nothing to draw on."""
        answers = [card for card in cards if card.kind == "answer"]
        if self.question or not (answers and self.run.spec.tools):
            return None
        event, is_typed = answers[-1].event, self.player.typing and answers[-1] is cards[-1]
        return CheckedAnswer(self.run, event) if event and not is_typed else None

    def _draw_plain(self, cards: Sequence[Card], *, cursor: bool = False) -> None:
        draw_cards(self._checked.applied_to(cards) if self._checked else cards, cursor=cursor)

    def _draw_cards(self, cards: Sequence[Card], *, follows: bool) -> None:
        groups = _groups(cards)
        # Cards with buttons cannot be redrawn in place, but they never change either.
        changing = groups.pop() if follows and groups and not groups[-1][0].sources else []
        for number, group in enumerate(groups):
            if not group[0].sources:
                self._draw_plain(group)
            elif passage := draw_observation(group[0], str(number)):
                self.player.pause()
                open_passage(self.run.spec, passage, group[0].tool)
        if follows:
            self._follow(len(changing))

    def _ending(self) -> None:
        if self.shows_ending and self.run.ending != "answered":
            is_no_fault = self.run.ending in ("stopped", "first_step", "awaiting_learner")
            alert("note" if is_no_fault else "problem", say(self.run.reason))

    def _follow(self, changing: int) -> None:
        """Stream into the last cards. Anything more than their text changing redraws the page."""
        drawn = self._outline(self.now, self.frame)

        def state_of(now: Snapshot, frame: Frame) -> tuple[list[Card], Snapshot | None]:
            cards = frame.cards[len(frame.cards) - changing :]
            return list(cards), now if frame.waiting else None

        def look() -> tuple[list[Card], Snapshot | None] | None:
            now, frame = self._look()
            return state_of(now, frame) if self._outline(now, frame) == drawn else None

        def paint(state: tuple[list[Card], Snapshot | None]) -> None:
            cards, waiting = state
            is_written = self.player.typing or bool(cards and not cards[-1].event)
            self._draw_plain(cards, cursor=is_written)
            if waiting and not self.player.must_guess(self.run):
                draw(status_html(waiting))

        waits_for_guess = self.player.must_guess(self.run) and not self.player.typing
        moving = (self.player.is_moving and not waits_for_guess) or not self.run.ending
        keep_drawing(state_of(self.now, self.frame), look, paint, moving, until_change=self._wait)

    def _quiz(self) -> None:
        player, run = self.player, self.run
        if player.must_guess(run) and not player.typing:
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{t('quiz.question')}**", width="content")
                for number, tool in enumerate(run.spec.tools):
                    choose = partial(self._guess, tool.name)
                    st.button(literal(tool.name), f"guess-{number}", on_click=choose)
        for place, guess in player.guesses.items():
            action = run.events[place] if place < player.shown else None
            if action and action.kind == "action" and action.step == self.frame.step:
                verdict = "same" if guess == action.tool else "differs"
                sentence = t(f"quiz.{verdict}", guess=guess, tool=action.tool)
                alert("good" if verdict == "same" else "note", sentence)

    def _wait(self) -> None:
        is_behind = self.player.playing and self.player.shown < len(self._seen.run.events)
        is_replaying = is_behind or (self.player.playing and not self.player.following)
        if isinstance(self.source, LiveRun) and not is_replaying:
            self.source.wait(self._seen, IDLE_SECONDS)

    def _latest(self) -> Snapshot:
        return self.source.snapshot if isinstance(self.source, LiveRun) else self.source

    def _look(self) -> tuple[Snapshot, Frame]:
        now, clock = self._latest(), time.monotonic()
        self._seen = now
        self.player.advance(now.run, clock)
        return now, frame_at(now, self.player, clock)

    def _outline(self, now: Snapshot, frame: Frame) -> object:
        player, run = self.player, now.run
        cards = [(card.kind, bool(card.sources)) for card in frame.cards]
        playing = (player.shown, player.playing, player.typing, player.must_guess(run))
        return frame.step, cards, playing, run.ending

    def _move(self, cards: int) -> None:
        run = self._latest().run
        if cards < 0 or not self.player.must_guess(run):
            self.player.go_to(run, self.player.shown + cards)

    def _guess(self, tool: str) -> None:
        if self.player.must_guess(self._latest().run):  # A double click must not guess twice.
            self.player.guess(tool, time.monotonic())

    def _stop(self, live: LiveRun) -> None:
        runner.stop(live)
        self.player.go_to(live.snapshot.run, len(live.snapshot.run.events))


def _groups(cards: Sequence[Card]) -> list[list[Card]]:
    """Runs of plain cards, and each Observation that has passages on its own."""
    by_buttons = groupby(cards, key=lambda card: id(card) if card.sources else 0)
    return [list(group) for _, group in by_buttons]


def _button(name: str, icon: str, action: Callable[[], None], disabled: bool = False) -> None:
    key = "control-play" if name in ("pause", "replay") else f"control-{name}"
    label = t(f"control.{name}")
    st.button(label, key, icon=f":material/{icon}:", on_click=action, disabled=disabled)
