"""Tool calling: the same loop, with the Action as JSON in place of text."""

from ui.lesson.opening import watch_lesson
from ui.lesson.predictions import predict
from ui.lesson.recap import recap
from ui.lesson.screen_row import choose_screen
from ui.run.compact import searches
from ui.screens.tool_calling import calls
from ui.session.visitor import t
from ui.shell.navigation import next_button

setups = [t("tool_calling.text"), t("tool_calling.json")]
screen = choose_screen()

if screen == "predict":
    predict("tool_calling", setups)
elif screen == "watch":
    watch_lesson("tool_calling", notes=setups, tell=searches)
elif screen == "sent":
    calls.what_was_sent()
elif screen == "schema":
    calls.the_schema()
elif screen == "by_hand":
    calls.by_hand()
else:
    recap("tool_calling")

next_button()
