"""One question in two conditions, streaming in two columns, from recordings or live."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import streamlit as st

from core.agent.parser.draft import draft_cards
from core.course.recordings import RecordingKey
from core.experiments.design import Experiment
from core.experiments.results import Results, recorded
from core.experiments.summary import label
from core.runs.cards import Card, cards_of, typed_so_far
from core.runs.live_run import Snapshot
from ui.lesson.going_live import live_buttons
from ui.lesson.outline import reveal
from ui.lesson.run_dialog import open_cell
from ui.run.compact import story, verdict_line
from ui.run.exporting import export_buttons
from ui.session.player import Player, beat_to_last
from ui.session.visitor import say, t, visitor
from ui.widgets.html import Html, alert, draw, tag
from ui.widgets.polling import keep_drawing
from ui.widgets.status import status_html

SECONDS_A_CARD, MOST_SECONDS = 1.6, 9.0


@dataclass
class SideBySide:
    pair: Experiment
    lesson: str | None = None  # if these are the runs that the learner guessed about
    notes: Sequence[str] = ("", "")  # what differs, under each column's heading
    tell: Callable[[Sequence[Card]], Html] = story
    says_who_won: bool = True
    conclude: Callable[[Results], None] = lambda results: None  # drawn above the buttons

    def __post_init__(self) -> None:
        self.batch = visitor().batches.get(self.pair)
        self.recordings = recorded(self.pair)
        question = self.pair.questions[0]
        self.takes = [self.pair.cell(condition, question)[0] for condition in self.pair.conditions]
        # Experiments may share a recording, so a take need not have its condition's name.
        self.conditions = dict(zip(self.takes, self.pair.conditions, strict=True))

    @property
    def _letters(self) -> list[str]:
        return ["A", "B"] if len(self.takes) == 2 else [""]

    def draw(self) -> Results | None:
        """Returns the results once both runs have been shown to their end."""
        results = self._stage()
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            self._buttons()
        return results

    def _stage(self) -> Results | None:
        if not (self.batch or self.recordings.is_whole):
            draw(self._columns())
            alert("note", t("pair.not_recorded"))
            return None
        moving = self._moving()
        keep_drawing(self._columns(), self._look, draw, moving)
        results = self._results()
        if moving or not results.is_whole:
            return None
        if self.says_who_won and self.pair.wanted(self.pair.questions[0]):
            reveal(results, self.lesson)
        self.conclude(results)
        return results

    def _buttons(self) -> None:
        if self.batch and not self.batch.running and self.recordings.is_whole:
            st.button(t("pair.recording"), on_click=visitor().batches.drop, args=(self.pair,))
        elif not self.batch and self.recordings.is_whole:
            name, icon = ("skip", "skip_next") if self._moving() else ("replay", "replay")
            st.button(
                t(f"pair.{name}"), "pair-play", icon=f":material/{icon}:", on_click=self._jump
            )
        if self._results().is_whole and not self._moving():
            for letter, condition in zip(self._letters, self.pair.conditions, strict=True):
                cell = (self._results(), condition, self.pair.questions[0])
                name = t("pair.inside", letter=letter) if letter else t("pair.inside_one")
                st.button(name, on_click=open_cell, args=cell)
            runs, language = self._results().runs, visitor().language
            with st.popover(t("file.export")):
                titled = [
                    (label(name, language), runs[take]) for take, name in self.conditions.items()
                ]
                export_buttons(titled, "comparison")
        live_buttons(self.pair, "pair", t("pair.live"))

    def _results(self) -> Results:
        return self.batch.results() if self.batch else self.recordings

    def _player(self, take: RecordingKey) -> Player:
        run = self.recordings.runs[take]
        beat = beat_to_last(run, min(SECONDS_A_CARD * len(run.events), MOST_SECONDS))
        fresh = Player(playing=True, since=time.monotonic(), beat=beat)
        player = visitor().players.setdefault(f"{self.pair.conditions}-{run.id}", fresh)
        player.advance(run, time.monotonic())
        return player

    def _moving(self) -> bool:
        if self.batch:
            return self.batch.running
        return any(self._player(take).playing for take in self.takes)

    def _jump(self) -> None:
        to_end = self._moving()
        for take in self.takes:
            run = self.recordings.runs[take]
            if to_end:
                self._player(take).go_to(run, len(run.events))
            else:
                self._player(take).play(run, time.monotonic())

    def _look(self) -> Html | None:
        return self._columns() if self._moving() else None

    def _columns(self) -> Html:
        results, columns = self._results(), []
        for letter, take, note in zip(self._letters, self.takes, self.notes, strict=False):
            name = label(self.conditions[take], visitor().language)
            title = tag("h2", "", f"{letter}. {name}" if letter else name)
            body = self._live(take, results) if self.batch else self._replay(take)
            columns.append(tag("section", "side", title, tag("p", "note-line", note), *body))
        origin = ""
        if self.batch or results.is_whole:
            run = next(iter(results.runs.values()), None)
            origin = (
                t("pair.is_live")
                if self.batch or not run
                else t("pair.is_recording", model=run.spec.model.name, date=run.started.date())
            )
        return tag("div", "", tag("div", "pair", *columns), tag("p", "aside", origin))

    def _replay(self, take: RecordingKey) -> list[Html]:
        if not self.recordings.is_whole:
            return []
        run, player = self.recordings.runs[take], self._player(take)
        shown = run.events[: player.shown]
        cards = cards_of(*shown)
        if player.typing:
            cards = typed_so_far(cards, player.typed(shown[-1], time.monotonic()))
        ending = [] if player.playing else self._ending(take, self.recordings)
        return [self._scrolling(cards), *ending]

    def _live(self, take: RecordingKey, results: Results) -> list[Html]:
        assert self.batch
        live = self.batch.under_way().get(take)
        run = results.runs.get(take) or self.batch.stopped.get(take)
        now = live.snapshot if live else Snapshot(run) if run else None
        if not now:
            return [tag("p", "aside", t("pair.waiting" if self.batch.running else "pair.not_run"))]
        draft = draft_cards(now) if live else []
        cards = cards_of(*now.run.events) + draft
        if live:
            return [self._scrolling(cards), *([] if draft else [status_html(now)])]
        if take not in results.runs:
            return [self._scrolling(cards), tag("p", "aside", say(now.run.reason))]
        return [self._scrolling(cards), *self._ending(take, results)]

    def _ending(self, take: RecordingKey, results: Results) -> list[Html]:
        run, verdict = (
            results.runs[take],
            results.cells[self.conditions[take], take.question].verdict,
        )
        failed = run.ending not in ("answered", "first_step")
        reason = [tag("p", "miss", say(run.reason))] if failed else []
        if failed and verdict.outcome in ("error", "broken"):  # There is nothing to grade.
            return reason
        wanted = self.pair.wanted(take.question)
        return [*reason, verdict_line(verdict, wanted)] if wanted or self.says_who_won else reason

    def _scrolling(self, cards: Sequence[Card]) -> Html:
        # Laid out from the bottom, it keeps the newest words in view.
        return tag("div", "newest", self.tell(cards), tabindex="0")
