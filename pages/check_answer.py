"""Check the answer: a critic that sends answers back, a plain check, and the faults of both."""

from core.running.specs import with_critic
from ui.lesson.opening import watch_lesson
from ui.lesson.predictions import predict
from ui.lesson.recap import recap
from ui.lesson.screen_row import choose_screen
from ui.screens import check_answer
from ui.screens.many_tools.asking import ask_the_company
from ui.session.visitor import t
from ui.shell.navigation import next_button
from ui.widgets.html import draw, tag

setups = [t("check_answer.without"), t("check_answer.with")]
screen = choose_screen()

if screen == "predict":
    predict("check_answer", setups)
elif screen == "watch":
    watch_lesson("check_answer", field="checked-question", notes=setups)
elif screen == "plain_check":
    check_answer.try_the_plain_check()
elif screen == "slips":
    check_answer.check_the_checks()
elif screen == "ask":
    draw(tag("p", "", t("check_answer.ask")))
    ask_the_company("critic", change=with_critic)
else:
    recap("check_answer")

next_button(main=screen != "ask")
