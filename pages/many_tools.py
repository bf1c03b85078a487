"""Many tools: one company's policies, people, sales and stock, behind one agent."""

from core.experiments import company
from ui.further import many, toolbox
from ui.html import draw
from ui.lessons import outline
from ui.lessons.run_dialog import run_dialog
from ui.lessons.side_by_side import SideBySide
from ui.visitor import t, visitor

LATER = {
    "tools": toolbox.call_a_tool,
    "modes": many.ask_with_modes,
    "solve": many.solve_it_yourself,
    "memory": many.remember,
    "counts": many.count_the_tools,
    "scorecard": many.score,
}
SCREENS = ("predict", "watch", *LATER)

pair, setups = company.chatbot_or_agent(visitor().language), [t("many.chatbot"), t("many.agent")]
screen = outline.choose_screen("many", SCREENS)

if screen == "predict":
    outline.predict("many", pair, setups, many.four_parts())
elif screen == "watch":
    draw(outline.question_line(pair.wording(pair.questions[0])))
    SideBySide(pair, "many", setups).draw()
else:
    LATER[screen]()

run_dialog()
outline.next_button(screen, SCREENS, "check_answer")
