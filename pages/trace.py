"""ReAct: a run seen as a loop, and then as a prompt whose slots fill."""

import streamlit as st

from ui.lesson.screen_row import choose_screen
from ui.screens.trace.loop import draw_the_loop
from ui.screens.trace.slots import draw_slots
from ui.session.visitor import t
from ui.shell.navigation import here, next_button

if here()[1] == "slots":
    choose_screen()
    draw_slots()
    next_button()
else:  # Every lesson opens its runs here, and the stage needs the room of the screens' row.
    st.title(t("trace.title"), anchor=False)
    draw_the_loop()
