"""ReAct's loop: one run, step by step, and what each part of the agent held at each step."""

from functools import partial

import streamlit as st

from core.course.curriculum import Place
from ui.lesson.question_set import in_place_of_the_screen, whole_set_button
from ui.run.ask import ask_button
from ui.run.fork import draw_original, fork_button, retry_button
from ui.run.launching import asked_from
from ui.run.picture.stage import draw_empty_stage, draw_question, draw_stage
from ui.run.trace_view import TraceView
from ui.screens.many_tools.memory import follow_up_button
from ui.screens.trace.book_code import draw_book_code
from ui.screens.trace.recordings import picked_from
from ui.screens.trace.run_picker import (
    about_the_recordings,
    offer_recording,
    origin_of,
    pick_run,
    save_and_open,
)
from ui.screens.trace.verbose_log import draw_verbose_log
from ui.session.player import Player
from ui.session.visitor import say, t, visitor
from ui.shell.navigation import back_button, next_button
from ui.widgets.dialogs import dialog_button
from ui.widgets.fields import switch
from ui.widgets.html import alert


def draw_the_loop() -> None:
    question_line = st.container()
    toolbar = st.container(horizontal=True, vertical_alignment="center", key="desk-only")
    with toolbar:
        picked = pick_run()

    if picked:
        player = picked.player
        with toolbar:
            player.quiz = switch(t("quiz.switch"), "quiz", in_links=False)
            view = TraceView(*picked)
            save_and_open(view.run)
            if wordings := picked_from(view.run):
                whole_set_button(wordings, "wordings", t("trace.picked"))
            if view.question:
                about_the_recordings()
        if wordings and in_place_of_the_screen(wordings, "wordings", view.run.spec.model.name):
            return
        with question_line:
            draw_question(view.run.spec.question)
        draw_stage(view, origin_of(view))
        retry_button(view)
        offer_recording(view.run)
        if problem := visitor().saver.problem:
            alert("problem", t("file.not_kept"), say(problem))
        if view.run.original:
            draw_original(view.run, view.frame.step)
    else:
        player = Player()
        draw_empty_stage()

    with st.container(horizontal=True, vertical_alignment="center", key="footer"):
        if picked and view.run.spec.code:
            back_button(Place("write_the_agent", "write_run"), t("write_the_agent.back"))
        elif picked and (lesson := asked_from(view.run.id)):
            back_button(lesson, t("route.back", name=t(f"page.{lesson.page}")))
        else:
            next_button()
        if not visitor().projector:
            ask_button(player)
            if picked and not view.run.is_watched:
                if view.run.spec.strategy == "tool-calling" and not view.run.spec.critic:
                    follow_up_button(view.run)
                fork_button(view)
            if picked:
                log = partial(draw_verbose_log, view.run, player.shown)
                dialog_button(t("tab.log"), "terminal", log, before=player.pause)
            dialog_button(t("tab.book"), "code", draw_book_code, before=player.pause)
            if picked and view.run.original:
                original = partial(draw_original, view.run)
                dialog_button(t("fork.original"), "history", original, before=player.pause)
