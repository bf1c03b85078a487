"""Your tools: measure the descriptions of a learner's own agent, and improve them."""

from core.base.messages import BadInputError
from ui.lesson.screen_row import choose_screen
from ui.screens.your_tools import work
from ui.screens.your_tools.example import draw_example
from ui.screens.your_tools.questions import write_questions
from ui.screens.your_tools.scoring import score_and_improve
from ui.screens.your_tools.tools import choose_tools
from ui.session.visitor import say, t
from ui.shell.navigation import next_button
from ui.widgets.html import alert

screen = choose_screen()
loaded = work.loaded_tools()

try:
    if screen == "bench_example":
        draw_example()
    elif screen == "bench_tools":
        choose_tools()
    elif not loaded:
        alert("note", t("your_tools.no_tools_yet"))
    elif screen == "bench_questions":
        write_questions(work.edited_tools(loaded))
    elif not work.questions():
        alert("note", t("your_tools.no_questions_yet"))
    else:
        score_and_improve(loaded)
except BadInputError as error:
    alert("problem", say(error.message))

next_button(main=screen != "bench_score")
