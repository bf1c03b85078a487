"""Start: an agent at work, and what plain RAG makes of the same question."""

import streamlit as st

from ui.run.ask import ask_button
from ui.screens.start.pipeline import draw_pipeline
from ui.screens.start.two_runs import draw_the_sources, draw_the_two_runs
from ui.session.visitor import t, visitor
from ui.shell.navigation import go_to, next_button, place_name
from ui.shell.progress import left_off
from ui.widgets.dialogs import dialog_button

st.title(t("start.title"), anchor=False)
draw_the_sources()
player = draw_the_two_runs()

at_a_desk = not visitor().projector
with st.container(horizontal=True, vertical_alignment="center", key="footer"):
    last = left_off() if at_a_desk else None
    if last and st.button(t("route.go_on", name=place_name(last)), "go-on", type="primary"):
        go_to(last)
    next_button(main=not last)
    if at_a_desk:
        ask_button(player)
        dialog_button(t("pipeline.title"), "school", draw_pipeline, before=player.pause)
