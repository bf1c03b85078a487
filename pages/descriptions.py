"""Tool descriptions: vague against precise, an exercise in writing them, and the name's part."""

from core.course.current import course
from core.course.wordings import PAIRINGS, as_listed
from core.experiments.claims import descriptions
from ui.lesson.predictions import predict
from ui.lesson.recap import recap
from ui.lesson.screen_row import choose_screen
from ui.screens.descriptions import pairings
from ui.screens.descriptions.exercise import draw_exercise
from ui.session.visitor import visitor
from ui.shell.navigation import next_button

screen = choose_screen()

if screen == "predict":
    predict("descriptions", pairings.draw_both_toolboxes)
elif screen == "watch":
    pairings.watch_the_pair()
elif screen == "exercise":
    draw_exercise()
else:
    whole = descriptions.whole_set(visitor().language, course())
    in_one_order = [as_listed(pairing, course()) for pairing in PAIRINGS]
    recap("descriptions", whole, charted=in_one_order, chart=pairings.chart_against_chance)

next_button()
