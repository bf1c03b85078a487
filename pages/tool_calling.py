"""Tool calling: the same loop, with the Action as JSON in place of text."""

from core.experiments.claims import company
from ui.lesson import outline
from ui.lesson.run_dialog import run_dialog
from ui.lesson.side_by_side import SideBySide
from ui.screens.tool_calling import calls
from ui.session.visitor import t, visitor
from ui.widgets.html import draw, tag

SCREENS = ("predict", "watch", "sent", "schema", "by_hand", "understand")

pair, setups = company.text_or_calls(visitor().language), [t("calls.text"), t("calls.json")]
screen = outline.choose_screen("calls", SCREENS)

if screen == "predict":
    outline.predict("calls", pair, setups)
elif screen == "watch":
    draw(outline.question_line(pair.wording(pair.questions[0])))
    SideBySide(pair, "calls", setups).draw()
elif screen == "sent":
    calls.what_was_sent(pair)
elif screen == "schema":
    calls.the_schema()
elif screen == "by_hand":
    calls.by_hand()
else:
    draw(tag("p", "", t("calls.understand")))
    outline.recap("calls", "core/agent/tool_calling.py", "tool_calling")
    outline.check_question("calls", right="c")

run_dialog()
outline.next_button(screen, SCREENS, "many_tools")
