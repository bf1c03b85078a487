"""Plain or agent: when are several searches worth what they cost?"""

from ui.lesson.opening import watch_lesson
from ui.lesson.predictions import predict
from ui.lesson.recap import recap
from ui.lesson.screen_row import choose_screen
from ui.run.compact import searches
from ui.screens import plain
from ui.session.visitor import t
from ui.shell.navigation import next_button
from ui.widgets.html import draw

screen = choose_screen()

if screen == "predict":
    predict("plain", [t("plain.plain"), t("plain.agent")])
elif screen == "watch":
    watch_lesson("plain", tell=searches, conclude=lambda pair: draw(plain.facts_and_costs(pair)))
else:
    recap("plain", costs=plain.COSTS, chart=plain.by_kind)

next_button()
