"""Many tools: one company's policies, people, sales and stock, behind one agent."""

from core.experiments.claims import company
from ui.lesson import outline
from ui.lesson.run_dialog import run_dialog
from ui.lesson.screen_row import choose_screen
from ui.lesson.side_by_side import SideBySide
from ui.screens.many_tools import experiments, toolbox
from ui.session.visitor import t, visitor
from ui.shell.navigation import next_button
from ui.widgets.html import draw

LATER = {
    "tools": toolbox.call_a_tool,
    "modes": experiments.ask_with_modes,
    "solve": experiments.solve_it_yourself,
    "memory": experiments.remember,
    "counts": experiments.count_the_tools,
    "scorecard": experiments.score,
}

pair, setups = company.chatbot_or_agent(visitor().language), [t("many.chatbot"), t("many.agent")]
screen = choose_screen()

if screen == "predict":
    outline.predict("many", pair, setups, experiments.four_parts())
elif screen == "watch":
    draw(outline.question_line(pair.wording(pair.questions[0])))
    SideBySide(pair, "many", setups).draw()
else:
    LATER[screen]()

run_dialog()
next_button()
