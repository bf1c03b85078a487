"""Tool descriptions: the chapter's pair, then what in it matters, then the learner's own."""

from core.experiments.claims import descriptions
from core.experiments.claims.descriptions import PRECISE, VAGUE
from ui.lesson.opening import watch_lesson
from ui.lesson.predictions import predict
from ui.lesson.recap import recap
from ui.lesson.run_dialog import run_dialog
from ui.lesson.screen_row import choose_screen
from ui.lesson.tool_choice import tool_lines
from ui.screens.descriptions import parts
from ui.screens.descriptions.own import write_your_own
from ui.session.visitor import visitor
from ui.shell.navigation import next_button

DEEPER = {
    "apart": parts.take_apart,
    "build": parts.build,
    "traps": parts.traps,
    "own": write_your_own,
}

whole = descriptions.whole_set(visitor().language)
tools = [tool_lines(whole.tools(condition)) for condition in (VAGUE, PRECISE)]
screen = choose_screen()

if screen == "predict":
    predict("descriptions", tools)
elif screen == "watch":
    watch_lesson("descriptions", notes=tools)
elif screen in DEEPER:
    DEEPER[screen]()
else:
    in_one_order = whole.conditions[:: len(descriptions.ORDERS)]
    recap("descriptions", whole, charted=in_one_order)

run_dialog()
next_button()
