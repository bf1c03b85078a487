"""Be the agent: take the model's place in the loop."""

import streamlit as st

from core.experiments.claims.be_the_agent import model_paths
from ui.lesson import outline
from ui.lesson.screen_row import choose_screen
from ui.screens.be_the_agent import OwnPath
from ui.session.visitor import t, visitor
from ui.shell.navigation import next_button
from ui.widgets.html import draw, tag

paths = model_paths(visitor().language)
question = choose_screen()
draw(tag("p", "", t(f"path.about_{question}")), outline.question_line(paths.wording(question)))

path = OwnPath(paths, question)
path.draw()

with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
    if path.run.ending == "awaiting_learner":
        path.draw_buttons()
        next_button(main=False)
    else:
        next_button()
        path.draw_buttons()
