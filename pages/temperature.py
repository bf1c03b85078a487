"""Temperature: what it does to the next token, to the choice of tool, and to the format."""

from core.experiments.claims import temperature
from ui.lesson import outline
from ui.lesson.question_set import folded_set, headline, results_on_show
from ui.lesson.run_dialog import run_dialog
from ui.lesson.screen_row import choose_screen
from ui.lesson.side_by_side import SideBySide
from ui.screens.temperature import turn_the_dial
from ui.session.visitor import t, visitor
from ui.shell.navigation import next_button
from ui.widgets.html import draw, tag

pair, setups = (
    temperature.opening(visitor().language),
    [t("temperature.cold"), t("temperature.hot")],
)
screen = choose_screen()

if screen == "predict":
    outline.predict("temperature", pair, setups)
elif screen == "watch":
    draw(outline.question_line(pair.wording(pair.questions[0])))
    SideBySide(pair, "temperature", setups).draw()
elif screen == "dial":
    turn_the_dial()
else:
    whole = temperature.whole_set(visitor().language)
    headline(results_on_show(whole), whole.conditions[::2])
    draw(tag("p", "", t("temperature.understand")))
    outline.recap("temperature", "core/runs/probabilities.py", "weight")
    outline.check_question("temperature", right="a")
    folded_set(whole, "temperature")

run_dialog()
next_button()
