"""Many tools: one company's policies, people, sales and stock, behind one agent."""

import streamlit as st

from ui.lesson.opening import watch_lesson
from ui.lesson.predictions import predict
from ui.lesson.recap import recap
from ui.lesson.screen_row import choose_screen
from ui.screens.many_tools import memory, toolbox
from ui.screens.many_tools.asking import ask_button
from ui.session.visitor import t
from ui.shell.navigation import next_button
from ui.widgets.html import tag

PARTS = ("model", "planning", "memory", "tools")

setups = [t("many_tools.chatbot"), t("many_tools.agent")]
screen = choose_screen()

if screen == "predict":
    parts = (
        tag("div", "setup", tag("b", "", t(f"part.{name}")), tag("p", "", t(f"part.{name}_is")))
        for name in PARTS
    )
    predict("many_tools", setups, tag("div", "parts", *parts))
elif screen == "watch":
    watch_lesson("many_tools", notes=setups)
elif screen == "tools":
    toolbox.call_a_tool()
elif screen == "memory":
    memory.remember()
else:
    recap("many_tools")

with st.container(horizontal=True, vertical_alignment="center"):
    next_button()
    if screen in ("watch", "tools"):
        ask_button("many")
    elif screen == "memory":
        memory.follow_up_button()
