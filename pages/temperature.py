"""Temperature: what it does to the choice of tool, and to the format."""

from core.experiments.claims import temperature
from ui.lesson.opening import watch_lesson
from ui.lesson.predictions import predict
from ui.lesson.recap import recap
from ui.lesson.screen_row import choose_screen
from ui.screens.temperature import turn_the_dial
from ui.session.visitor import t, visitor
from ui.shell.navigation import next_button

setups = [t("temperature.cold"), t("temperature.hot")]
screen = choose_screen()

if screen == "predict":
    predict("temperature", setups)
elif screen == "dial":
    turn_the_dial()
elif screen == "watch":
    watch_lesson("temperature", notes=setups, roomy=True)
else:
    whole = temperature.whole_set(visitor().language)
    recap("temperature", whole, charted=whole.conditions)

next_button()
