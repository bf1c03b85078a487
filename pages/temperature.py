"""Temperature: where an agent's first step starts to break, and why."""

from core.course.current import course
from core.experiments.claims import temperature
from ui.lesson.predictions import predict
from ui.lesson.recap import recap
from ui.lesson.screen_row import choose_screen
from ui.screens.temperature.breaking_point import draw_the_scale
from ui.screens.temperature.dial import turn_the_dial
from ui.session.visitor import visitor
from ui.shell.navigation import next_button

screen = choose_screen()

if screen == "predict":
    predict("temperature", draw_the_scale)
elif screen == "dial":
    turn_the_dial()
else:
    whole = temperature.whole_set(visitor().language, course())
    recap("temperature", whole, charted=whole.conditions)

next_button()
