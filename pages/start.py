"""Start: one search gives half an answer, then the agent gives all of it."""

import time

import streamlit as st

from core.course.questions import questions
from core.course.recordings import agent_take, find_recording, half_answer_take
from core.runs.live_run import Snapshot
from ui.run.ask import ask_button, cost_of_asking
from ui.run.cards import card_html
from ui.run.frame import Card
from ui.run.side_panel import checklist, loop_diagram
from ui.run.trace_view import TraceView
from ui.screens.start import draw_pipeline
from ui.session.player import Player, beat_to_last
from ui.session.visitor import student_room, t, visitor
from ui.shell.navigation import PAGES
from ui.widgets.html import draw, tag

READING_SECONDS = 3  # for the half answer, before the agent begins
PLAYING_SECONDS = 19

language, question = visitor().language, questions()["compare"]
half = find_recording(half_answer_take(language))
agent = find_recording(agent_take(question.id, language))
assert half and agent
begins = time.monotonic() + READING_SECONDS
plays_by_itself = not (visitor().projector or student_room())  # An instructor sets the pace.
player = st.session_state.setdefault(
    f"start-{agent.id}",
    Player(playing=plays_by_itself, since=begins, beat=beat_to_last(agent, PLAYING_SECONDS)),
)
view = TraceView(Snapshot(agent), player, question)

st.title(t("start.title"), anchor=False)
draw(tag("p", "question", tag("b", "", t("trace.question")), " ", agent.spec.question))

left, right = st.columns([2, 3], gap="medium")
with left.container(gap="xsmall", key="start-half"):
    draw(tag("h2", "", t("start.one_search")), tag("p", "aside", t("start.one_search_how")))
    draw(card_html(Card("answer", "model", half.answer or t(f"ending.{half.ending}"))))
    columns = [
        (t("start.column_one"), half, len(half.events)),
        (t("start.column_agent"), agent, player.shown),
    ]
    draw(checklist(question, columns))
with right.container(gap="xsmall", key="start-agent"):
    recorded = t(
        "start.recording",
        model=agent.spec.model.name,
        date=agent.started.date(),
        seconds=round(agent.seconds),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap="xsmall"):
            draw(tag("h2", "", t("start.agent")), tag("p", "aside", recorded))
            with st.container(horizontal=True, gap="xsmall"):
                view.controls()
        with st.container(width=250):
            draw(loop_diagram(view.frame.node))
    view.stage()

with st.container(horizontal=True, vertical_alignment="center"):
    icon = ":material/arrow_forward:"
    if st.button(t("start.next"), "next-page", type="primary", icon=icon, icon_position="right"):
        st.switch_page(PAGES["trace"], query_params={"run": question.id})
    if not visitor().projector:
        if st.button(t("start.descriptions"), icon=":material/compare_arrows:"):
            st.switch_page(PAGES["descriptions"])
        ask_button(player)
        draw(tag("p", "aside", cost_of_asking()))

if not visitor().projector:
    fold_out = st.expander(t("pipeline.title"), key="pipeline", on_change="rerun")
    if fold_out.open:
        with fold_out:
            draw_pipeline()
