"""The agent's run and plain RAG's, on one stage. They are an example from a recorded set."""

import time

import streamlit as st

from core.course.current import course
from core.course.questions import questions
from core.experiments.claims import plain_vs_agent
from core.experiments.openings import Opening
from core.experiments.results import Cell
from core.runs.live_run import Snapshot
from ui.lesson.question_set import in_place_of_the_screen, whole_set_button
from ui.lesson.recorded_sets import comparable, opening_on_show
from ui.run.compact import reading_label, what_was_read
from ui.run.picture.stage import draw_empty_stage, draw_question, draw_stage, recorded_on
from ui.run.trace_view import TraceView
from ui.session.player import Player
from ui.session.transient import Scope, Transient
from ui.session.visitor import student_room, t, visitor
from ui.widgets.fields import choice_row
from ui.widgets.html import draw, tag

BEAT_SECONDS = 2.6
READING_SECONDS = 2  # for the question, before the run begins
MOST_NAMED = 4  # sources


def draw_the_sources() -> None:
    names = [reading_label(name) for name in course().names]
    listed = ", ".join([*names[:MOST_NAMED], *["…"] * (len(names) > MOST_NAMED)])
    draw(tag("p", "", t("start.sources", sources=listed)))


def draw_the_two_runs() -> Player:
    """Returns the player of the one on show."""
    opening = opening_on_show(plain_vs_agent.for_start(visitor().language, course()))
    if in_place_of_the_screen(opening.results.experiment, "start", opening.results.models):
        return Player()
    question, cells = example_of(opening)
    if not cells:
        draw_empty_stage()
        return Player()
    draw_question(cells["react"].runs[0].spec.question)
    name = "react"
    if len(cells) > 1:
        with st.container(horizontal=True, vertical_alignment="center", key="start-runs"):
            name = _choose(cells, question)
            whole_set_button(opening.results.experiment, "start", _how_picked(opening))
    view = TraceView(Snapshot(cells[name].runs[0]), _player(name), questions(course())[question])
    draw_stage(view, recorded_on(view.run))
    return view.player


def example_of(opening: Opening) -> tuple[str, dict[str, Cell]]:
    """Where no question has both runs, the agent's first run stands alone."""
    agent, plain = opening.results.column("react"), opening.results.column("plain")
    if (question := opening.question) in agent and question in plain:
        return question, {"react": agent[question], "plain": plain[question]}
    return next(((name, {"react": cell}) for name, cell in agent.items()), ("", {}))


def _how_picked(opening: Opening) -> str:
    n = len(comparable(opening.results).experiment.questions)
    return t(
        "start.only_one" if n == 1 else "start.picked" if opening.showing else "start.first", n=n
    )


def _result(cell: Cell, question: str) -> str:
    """A two-hop question asks for one fact, but the picture lists both that it takes."""
    if questions(course())[question].kind == "two_hop":
        return t(f"outcome.{cell.verdict.outcome}")
    return what_was_read(cell.verdict)


def run_labels(question: str, cells: dict[str, Cell]) -> dict[str, str]:
    return {name: t(f"start.{name}", read=_result(cell, question)) for name, cell in cells.items()}


def _choose(cells: dict[str, Cell], question: str) -> str:
    labels = run_labels(question, cells)
    chosen = Transient("start-run", lambda: "react", _scope())
    key = f"start-run-{visitor().language}"
    choice_row(t("start.choose"), key, labels, chosen.get(), chosen.set)
    return chosen.get()


def _player(name: str) -> Player:
    plays = not (visitor().projector or student_room())  # In a class, the instructor sets the pace.
    since = time.monotonic() + READING_SECONDS
    fresh = Player(playing=plays, in_view=False, beat=BEAT_SECONDS, since=since)
    return Transient(f"start-player-{name}", lambda: fresh, _scope()).get()


def _scope() -> Scope:
    """At a desk, each new tab plays the agent's run from its start."""
    return "rehearsal" if visitor().projector else "tab"
