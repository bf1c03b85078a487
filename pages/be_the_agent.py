"""Be the agent: take the model's place in the loop."""

import streamlit as st

from core.course.current import course
from core.experiments.claims.be_the_agent import model_paths
from ui.lesson import outline
from ui.lesson.screen_row import choose_screen
from ui.screens.be_the_agent import OwnPath
from ui.session.visitor import t, visitor
from ui.shell.navigation import here, next_button
from ui.widgets.html import draw, tag

paths = model_paths(visitor().language, course())
screen = choose_screen()
question = paths.questions[here()[0].screens.index(screen)]
about = t(f"be_the_agent.about_{screen}" if screen == question else "be_the_agent.about_any")
draw(tag("p", "", about), outline.question_line(paths.wording(question)))

path = OwnPath(paths, question)
path.draw()

with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
    if path.run.ending == "awaiting_learner":
        path.draw_buttons()
        next_button(main=False)
    else:
        next_button()
        path.draw_buttons()
