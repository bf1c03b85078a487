"""One question in two conditions, streaming in two columns, from recordings or live."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.agent.parser.draft import draft_cards
from core.course.recordings import RecordingKey
from core.experiments.design import Experiment
from core.experiments.matching import recorded
from core.experiments.results import Results
from core.runs.cards import Card, cards_of, typed_so_far
from core.runs.live_run import Snapshot
from core.runs.run import known_fault
from ui.lesson.going_live import button_row, drop_button, live_buttons, quiet_row
from ui.lesson.grid import open_cell
from ui.lesson.measured import how_measured
from ui.lesson.recorded_sets import chosen_model, model_switch
from ui.run.compact import story, verdict_line
from ui.run.exporting import export_buttons
from ui.run.trace_view import PLAYERS
from ui.session.player import Player, beat_to_last
from ui.session.visitor import say, t, visitor
from ui.widgets.charts import labels
from ui.widgets.html import Html, draw, tag
from ui.widgets.polling import keep_drawing
from ui.widgets.status import status_html

SECONDS_A_CARD, MOST_SECONDS = 1.6, 9.0
MORE = "pair-more"


@dataclass
class SideBySide:
    pair: Experiment
    model: str | None = None  # whose recordings. Without one, the visitor may choose.
    # What differs, under each column's heading.
    notes: Sequence[str] | Callable[[Any], Sequence[str]] = ("", "")
    tell: Callable[[Sequence[Card]], Html] = story
    conclude: Callable[[Results], None] = lambda results: None  # drawn above the buttons
    roomy: bool = False  # for replies of one step, which leave room for larger type

    def __post_init__(self) -> None:
        self.batch = visitor().batches.get(self.pair)
        self.recordings = recorded(self.pair, self.model or chosen_model(self.pair))
        question, self.names = self.pair.questions[0], labels(self.pair)
        self.keys = [self.pair.cell(condition, question)[0] for condition in self.pair.conditions]
        # Experiments may share a recording, so a key need not have its condition's name.
        self.conditions = dict(zip(self.keys, self.pair.conditions, strict=True))

    @property
    def _letters(self) -> list[str]:
        return ["A", "B"] if len(self.keys) == 2 else [""]

    def draw(self, buttons: DeltaGenerator | None = None) -> Results | None:
        """Returns the results once both runs have been shown. A caller that gives its own row of
        `buttons` also says how the runs were measured."""
        if self.batch or not self.recordings.is_whole:
            with button_row():  # Above the columns, where Stop stays still while they grow.
                self._live_buttons()
        results = self._stage()
        with buttons or quiet_row("pair"):
            self._buttons()
            if buttons is None and not self.batch and self.recordings.is_whole:
                with how_measured(self.recordings):
                    if self.model is None:
                        model_switch(self.pair, self.recordings.models, "pair")
        return results

    def results(self) -> Results:
        return self.batch.results() if self.batch else self.recordings

    def _stage(self) -> Results | None:
        if not (self.batch or self.recordings.is_whole):
            draw(self._columns())
            return None
        moving = self._moving()
        keep_drawing(self._columns(), self._look, draw, moving)
        results = self.results()
        if moving or not results.is_whole:
            return None
        self.conclude(results)
        return results

    def _live_buttons(self) -> None:
        live_buttons(self.pair, "pair", t("pair.live"))
        if self.batch and not self.batch.running and self.recordings.is_whole:
            drop_button(self.pair, "pair", t("pair.recording"))

    def _buttons(self) -> None:
        if not self.results().is_whole:
            return
        if not self.batch:
            name, icon = ("skip", "skip_next") if self._moving() else ("replay", "replay")
            # A key for each, or a click on Skip just as the runs end would play them again.
            jump = partial(self._jump, to_end=name == "skip")
            label, icon = t(f"pair.{name}"), f":material/{icon}:"
            st.button(label, f"pair-{name}", type="tertiary", icon=icon, on_click=jump)
        more = st.popover(t("pair.more"), type="tertiary", key=MORE, on_change="rerun")
        if more.open:
            with more:
                self._more()

    def _more(self) -> None:
        with button_row():
            for letter, condition in zip(self._letters, self.pair.conditions, strict=True):
                name = t("pair.inside", letter=letter) if letter else t("pair.inside_one")
                st.button(name, on_click=self._look_inside, args=(condition,))
        with button_row():
            runs = (self.results().runs[key] for key in self.keys)
            export_buttons(list(zip(self.names, runs, strict=True)), "comparison")
        if not self.batch:
            with button_row():
                live_buttons(self.pair, "pair", t("pair.live"))

    def _look_inside(self, condition: str) -> None:
        st.session_state[MORE] = False
        open_cell(self.results(), condition, self.pair.questions[0])

    def _player(self, key: RecordingKey) -> Player:
        run = self.recordings.runs[key]
        beat = beat_to_last(run, min(SECONDS_A_CARD * len(run.events), MOST_SECONDS))
        fresh = Player(playing=True, since=time.monotonic(), beat=beat)
        player = PLAYERS.get().setdefault(f"{self.pair.conditions}-{run.id}", fresh)
        player.advance(run, time.monotonic())
        return player

    def _moving(self) -> bool:
        if self.batch:
            return self.batch.running
        return any(self._player(key).playing for key in self.keys)

    def _jump(self, *, to_end: bool) -> None:
        for key in self.keys:
            run = self.recordings.runs[key]
            if to_end:
                self._player(key).go_to(run, len(run.events))
            else:
                self._player(key).play(run, time.monotonic())

    def _look(self) -> Html | None:
        return self._columns() if self._moving() else None

    def _columns(self) -> Html:
        results, columns = self.results(), []
        notes = self.notes(self.pair) if callable(self.notes) else self.notes
        for letter, name, key, note in zip(
            self._letters, self.names, self.keys, notes, strict=False
        ):
            title = tag("h2", "", f"{letter}. {name}" if letter else name)
            body = self._live(key, results) if self.batch else self._replay(key)
            classes = f"side graded-{self._grade_on_show(key, results)}"
            columns.append(tag("section", classes, title, tag("p", "note-line", note), *body))
        pair = tag("div", "pair roomy" if self.roomy else "pair", *columns)
        if results.is_whole and not self.batch:
            return pair
        origin = t("pair.is_live" if self.batch else "pair.not_recorded")
        origin = t("record.earlier") if results.is_earlier else origin
        return tag("div", "", pair, tag("p", "aside", origin))

    def _grade_on_show(self, key: RecordingKey, results: Results) -> str:
        """An answer's card takes its grade's colour, and has none until the grade is shown."""
        cell = results.cells.get((self.conditions[key], key.question))
        has_ended = self.batch or (results.is_whole and not self._player(key).playing)
        is_graded = has_ended and self.pair.wanted(key.question)
        return cell.verdict.outcome if cell and is_graded else "ungraded"

    def _replay(self, key: RecordingKey) -> list[Html]:
        if not self.recordings.is_whole:
            return []
        run, player = self.recordings.runs[key], self._player(key)
        shown = run.events[: player.shown]
        cards = cards_of(*shown)
        if player.typing:
            cards = typed_so_far(cards, player.typed(shown[-1], time.monotonic()))
        ending = [] if player.playing else self._ending(key, self.recordings)
        return [self._scrolling(cards), *ending]

    def _live(self, key: RecordingKey, results: Results) -> list[Html]:
        assert self.batch
        live = self.batch.under_way().get(key)
        run = results.runs.get(key) or self.batch.stopped.get(key)
        now = live.snapshot if live else Snapshot(run) if run else None
        if not now:
            return [tag("p", "aside", t("pair.waiting" if self.batch.running else "pair.not_run"))]
        draft = draft_cards(now) if live else []
        cards = cards_of(*now.run.events) + draft
        if live:
            return [self._scrolling(cards), *([] if draft else [status_html(now)])]
        if key not in results.runs:
            return [self._scrolling(cards), tag("p", "aside", say(now.run.reason))]
        return [self._scrolling(cards), *self._ending(key, results)]

    def _ending(self, key: RecordingKey, results: Results) -> list[Html]:
        run, verdict = (
            results.runs[key],
            results.cells[self.conditions[key], key.question].verdict,
        )
        wanted = self.pair.wanted(key.question)
        graded = [verdict_line(verdict, wanted)] if wanted else []
        if fault := known_fault(run, visitor().language):
            graded.append(tag("p", "miss", fault))
        if run.ending in ("answered", "first_step"):
            return graded
        # The usual words for the step limit offer more steps, and a comparison has none to give.
        why = t("pair.out_of_steps") if run.ending == "step_limit" else say(run.reason)
        reason = tag("p", "miss" if wanted else "verdict", why)
        return [reason] if verdict.outcome in ("error", "broken") else [reason, *graded]

    def _scrolling(self, cards: Sequence[Card]) -> Html:
        # Laid out from the bottom, it keeps the newest words in view.
        return tag("div", "newest", self.tell(cards), tabindex="0")
