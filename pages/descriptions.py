"""Tool descriptions: the chapter's pair, then what in it matters, then the learner's own."""

from core.course.current import course
from core.course.wordings import PAIRINGS, as_listed
from core.experiments.claims import descriptions
from ui.lesson.opening import watch_lesson
from ui.lesson.predictions import predict
from ui.lesson.recap import recap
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
screen = choose_screen()

if screen == "predict":
    predict("descriptions", parts.draw_both_toolboxes)
elif screen == "watch":
    tools = [tool_lines(whole.tools(condition)) for condition in descriptions.chapter_pair()]
    watch_lesson("descriptions", notes=tools, roomy=True)
elif screen in DEEPER:
    DEEPER[screen]()
else:
    in_one_order = [as_listed(pairing, course()) for pairing in PAIRINGS]
    recap("descriptions", whole, charted=in_one_order)

next_button(main=screen != "own")
