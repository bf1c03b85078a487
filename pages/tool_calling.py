"""Tool calling: the same loop, with the Action as JSON in place of text."""

from ui.lesson.opening import watch_lesson
from ui.lesson.predictions import predict
from ui.lesson.recap import recap
from ui.lesson.screen_row import choose_screen
from ui.run.compact import searches
from ui.screens.tool_calling import calls
from ui.session.visitor import t
from ui.shell.navigation import next_button

screen = choose_screen()

if screen == "predict":
    predict("tool_calling", [t("tool_calling.text"), t("tool_calling.json")])
elif screen == "watch":
    watch_lesson("tool_calling", notes=calls.first_replies, tell=searches)
elif screen == "graph":
    calls.the_graph()
else:
    recap("tool_calling", chart=lambda results: calls.the_schema())

next_button()
