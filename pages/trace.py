"""ReAct trace: one run, step by step, and what each part of the agent held at each step."""

from functools import partial

import streamlit as st

from ui.run.ask import ask_button
from ui.run.fork import draw_original, fork_button, retry_button
from ui.run.picture.stage import draw_question, draw_stage
from ui.run.trace_view import TraceView
from ui.screens.trace.book_code import draw_book_code
from ui.screens.trace.run_picker import offer_recording, origin_of, pick_run, save_and_open
from ui.screens.trace.verbose_log import draw_verbose_log
from ui.session.visitor import say, t, visitor
from ui.shell.navigation import next_button
from ui.widgets.dialogs import dialog_button
from ui.widgets.html import alert

st.title(t("trace.title"), anchor=False)
question_line = st.container()
with st.container(horizontal=True, vertical_alignment="center", key="desk-only"):
    source, player, question = pick_run()
    player.quiz = st.toggle(t("quiz.switch"), key="quiz", persist_state="session")
    view = TraceView(source, player, question)
    run = view.run
    ask_button(player)
    save_and_open(run)
with question_line:
    draw_question(run)

draw_stage(view, origin_of(view))
retry_button(view)
offer_recording(run)
if problem := visitor().save_problem:
    alert("problem", t("file.not_kept"), say(problem))
if run.original:
    draw_original(run, view.frame.step)

with st.container(horizontal=True, vertical_alignment="center", key="footer"):
    next_button()
    if not visitor().projector:
        fork_button(view)
        log = partial(draw_verbose_log, run, player.shown)
        dialog_button(t("tab.log"), "terminal", log, before=player.pause)
        dialog_button(t("tab.book"), "code", draw_book_code, before=player.pause)
        if run.original:
            dialog_button(t("fork.original"), "history", partial(draw_original, run), player.pause)
