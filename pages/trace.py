"""ReAct trace: one run, step by step, and what each step looks like from the inside."""

import streamlit as st

from core.runs.cards import cards_of
from core.runs.live_run import LiveRun
from core.runs.spec import NO_MODEL
from ui.run.ask import ask_button
from ui.run.cards import draw_cards
from ui.run.fork import draw_original, fork_button, retry_button
from ui.run.inside_step import draw_inside
from ui.run.side_panel import checklist, loop_diagram, trail
from ui.run.trace_view import TraceView
from ui.screens.trace.book_code import draw_book_code
from ui.screens.trace.run_picker import offer_recording, pick_run, save_and_open
from ui.screens.trace.verbose_log import verbose_log
from ui.session.visitor import say, t, visitor
from ui.shell.navigation import next_button
from ui.widgets.html import alert, draw, tag

st.title(t("trace.title"), anchor=False)
with st.container(horizontal=True, gap="xsmall", key="desk-only"):
    source, player, question = pick_run()
    player.quiz = st.session_state.get("quiz", False)
    ask_button(player)
    view = TraceView(source, player, question)
    run, shown = view.run, view.run.events[: player.shown]
    save_and_open(run)

origin = "recording" if question else "saved"
if isinstance(source, LiveRun):
    origin = "ended" if run.ending else "live"
if run.spec.model == NO_MODEL:
    origin = "no_model"
draw(
    tag("p", "question", tag("b", "", t("trace.question")), " ", run.spec.question),
    tag("p", "aside", t(f"origin.{origin}", model=run.spec.model.name, date=run.started.date())),
)

stage, side = st.columns([3, 2] if run.original else [5, 2], gap="medium")
with stage.container(gap="xsmall", key="stage"):
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        view.controls()
        fork_button(view)
        st.toggle(t("quiz.switch"), key="quiz", persist_state="session")
    view.stage()
    retry_button(view)
    offer_recording(run)
    if problem := visitor().save_problem:
        alert("problem", t("file.not_kept"), say(problem))
with side:
    draw(loop_diagram(view.frame.node))
    if question:
        draw(checklist(question, [(t("facts.found_title"), run, player.shown)]))
    if run.original:
        draw_original(run, view.frame.step)
    else:
        draw(trail(shown))

names = ("inside", "whole", "log", "book")
inside, whole, log, book = st.tabs(
    [t(f"tab.{name}") for name in names], key="tab", on_change="rerun"
)
with inside:
    if inside.open and not player.must_guess(run):  # The raw reply would give the tool away.
        draw_inside(run, view.frame.step)
with whole:
    if whole.open:
        this, *other = st.columns(2 if run.original else 1)
        with this:
            draw_cards(cards_of(*shown))
        for column in other:
            with column:
                draw_original(run)
with log:
    if log.open:
        st.markdown(t("log.about"))
        draw(verbose_log(run, player.shown))
with book:
    if book.open:
        draw_book_code()

next_button()
