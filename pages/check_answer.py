"""Check the answer: a critic that sends answers back, a plain check, and the faults of both."""

import streamlit as st

from core.experiments.claims import checks
from core.running.specs import with_critic
from ui.lesson.opening import watch_lesson
from ui.lesson.predictions import predict
from ui.lesson.recap import recap
from ui.lesson.screen_row import choose_screen
from ui.screens.check_answer import slips_of_each_check, try_the_plain_check
from ui.screens.many_tools.asking import ask_button
from ui.session.visitor import t, visitor
from ui.shell.navigation import next_button
from ui.widgets.dialogs import dialog_button

setups = [t("check_answer.without"), t("check_answer.with")]
screen = choose_screen()

if screen == "predict":
    predict("check_answer", setups)
elif screen == "watch":
    watch_lesson("check_answer", field="checked-question", notes=setups)
else:
    whole = checks.whole_set(visitor().language)
    recap("check_answer", whole, chart=slips_of_each_check)

with st.container(horizontal=True, vertical_alignment="center"):
    next_button()
    if screen == "watch":
        ask_button("critic", change=with_critic)
    elif screen == "understand":
        dialog_button(t("check_answer.try_plain"), "rule", try_the_plain_check)
