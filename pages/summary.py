"""The end of the short route: the chapter's takeaways, the learner's score, and ways on."""

import streamlit as st

from ui.screens.summary import draw_predictions, draw_takeaways, draw_ways_on
from ui.session.visitor import t
from ui.shell.navigation import next_button

st.title(t("summary.title"), anchor=False)
draw_takeaways()
draw_predictions()
draw_ways_on()
with st.container(key="footer"):
    next_button()
