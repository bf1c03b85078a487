"""Tool calling: the same loop, with the Action as JSON in place of text."""

from core.experiments.claims import company
from ui.lesson import outline
from ui.lesson.run_dialog import run_dialog
from ui.lesson.screen_row import choose_screen
from ui.lesson.side_by_side import SideBySide
from ui.screens.tool_calling import calls
from ui.session.visitor import t, visitor
from ui.shell.navigation import next_button
from ui.widgets.html import draw, tag

pair, setups = company.text_or_calls(visitor().language), [t("calls.text"), t("calls.json")]
screen = choose_screen()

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
next_button()
