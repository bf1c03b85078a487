"""Check the answer: a critic that sends answers back, a plain check, and the faults of both."""

from core.experiments.claims import company
from core.experiments.claims.company import CHECKED_QUESTIONS
from core.running.specs import with_critic
from ui.lesson import outline
from ui.lesson.run_dialog import run_dialog
from ui.lesson.screen_row import choose_screen
from ui.lesson.side_by_side import SideBySide
from ui.screens import check_answer
from ui.screens.many_tools.asking import ask_the_company
from ui.session.visitor import t, visitor
from ui.shell.navigation import next_button
from ui.widgets.fields import one_of
from ui.widgets.html import draw, tag

language, setups = visitor().language, [t("critic.without"), t("critic.with")]
opening = company.checked(language)
screen = choose_screen()

if screen == "predict":
    outline.predict("critic", opening, setups)
elif screen == "watch":
    options = {name: opening.wording(name) for name in CHECKED_QUESTIONS}
    pair = company.checked(language, one_of(t("grid.question"), "checked-question", options))
    SideBySide(pair, "critic" if pair == opening else "").draw()
elif screen == "plain_check":
    check_answer.try_the_plain_check()
elif screen == "slips":
    check_answer.check_the_checks()
elif screen == "ask":
    draw(tag("p", "", t("critic.ask")))
    ask_the_company("critic", change=with_critic)
else:
    draw(tag("p", "", t("critic.understand")))
    outline.recap("critic", "core/runs/verdict.py", "read_verdict")
    outline.check_question("critic", right="b")

run_dialog()
next_button()
