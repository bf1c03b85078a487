"""Many tools: one company's policies, people, sales and stock, behind one agent."""

from ui.lesson.opening import watch_lesson
from ui.lesson.predictions import predict
from ui.lesson.recap import recap
from ui.lesson.screen_row import choose_screen
from ui.screens.many_tools import experiments, memory, toolbox
from ui.session.visitor import t
from ui.shell.navigation import next_button

LATER = {
    "tools": toolbox.call_a_tool,
    "modes": experiments.ask_with_modes,
    "solve": experiments.solve_it_yourself,
    "memory": memory.remember,
    "follow_up": memory.follow_up,
    "counts": experiments.count_the_tools,
    "scorecard": experiments.score,
}

setups = [t("many_tools.chatbot"), t("many_tools.agent")]
screen = choose_screen()

if screen == "predict":
    predict("many_tools", setups, experiments.four_parts())
elif screen == "watch":
    watch_lesson("many_tools", notes=setups)
elif screen in LATER:
    LATER[screen]()
else:
    recap("many_tools")

next_button(main=screen not in ("follow_up", "solve"))
