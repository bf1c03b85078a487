"""The agent's run and plain RAG's, on one stage. What is said of them is counted from the runs."""

import time

import streamlit as st

from core.course.questions import Question, questions
from core.course.recordings import agent_take, find_recording, half_answer_take
from core.runs.live_run import Snapshot
from core.runs.run import Run
from ui.run.picture.stage import draw_question, draw_stage, recorded_on
from ui.run.trace_view import TraceView
from ui.session.player import Player
from ui.session.visitor import student_room, t, visitor
from ui.widgets.html import literal

BEAT_SECONDS = 2.6
READING_SECONDS = 2  # for the question, before the run begins


def draw_the_two_runs() -> Player:
    """Returns the player of the one on show."""
    language, question = visitor().language, questions()["compare"]
    agent = find_recording(agent_take(question.id, language))
    plain = find_recording(half_answer_take(language))
    assert agent and plain
    draw_question(agent)

    runs = {"agent": agent, "plain": plain}
    labels = {name: outcome(name, run, question) for name, run in runs.items()}
    if len(plain.spec.tools) < len(agent.spec.tools):  # It would look weaker than it is.
        tools = ", ".join(literal(tool.name) for tool in plain.spec.tools)
        labels["plain"] += f" ({t('start.fewer', tools=tools)})"
    name = _choose(labels)
    view = TraceView(Snapshot(runs[name]), _player(name), question)
    draw_stage(view, recorded_on(view.run))
    return view.player


def outcome(name: str, run: Run, question: Question) -> str:
    searches = [event for event in run.events if event.kind == "observation"]
    found = [
        fact
        for fact in question.fact
        if any(fact.is_found_by(event, run.spec.language) for event in searches)
    ]
    return t(
        f"start.{name}",
        searches=len(searches),
        found=len(found),
        needed=len(question.fact),
    )


def _choose(labels: dict[str, str]) -> str:
    key = f"start-run-{visitor().language}"
    st.session_state[key] = st.session_state.setdefault("start-run", "agent")
    st.segmented_control(
        t("start.choose"),
        list(labels),
        format_func=labels.__getitem__,
        key=key,
        required=True,
        label_visibility="collapsed",
        on_change=lambda: st.session_state.update({"start-run": st.session_state[key]}),
    )
    return str(st.session_state["start-run"])


def _player(name: str) -> Player:
    plays = not (visitor().projector or student_room())  # In a class, the instructor sets the pace.
    since = time.monotonic() + READING_SECONDS
    fresh = Player(playing=plays, in_view=False, beat=BEAT_SECONDS, since=since)
    player: Player = st.session_state.setdefault(f"start-player-{name}", fresh)
    return player
