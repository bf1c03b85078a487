"""Tool descriptions: the chapter's pair, then what in it matters, then the learner's own."""

from core.experiments.claims import descriptions
from core.experiments.claims.descriptions import PRECISE, VAGUE
from ui.lesson import outline
from ui.lesson.question_set import folded_set, headline, results_on_show
from ui.lesson.run_dialog import run_dialog
from ui.lesson.screen_row import choose_screen
from ui.lesson.side_by_side import SideBySide
from ui.lesson.tool_choice import tool_lines
from ui.run.compact import searches, story
from ui.screens.descriptions import parts
from ui.screens.descriptions.own import write_your_own
from ui.session.visitor import t, visitor
from ui.shell.navigation import next_button
from ui.widgets.html import draw, tag

pair = descriptions.opening(visitor().language)
tools = [tool_lines(pair.tools(condition)) for condition in pair.conditions]
screen = choose_screen()

if screen == "predict":
    outline.predict("descriptions", pair, tools)
elif screen == "watch":
    draw(outline.question_line(pair.wording(pair.questions[0])))
    SideBySide(pair, "descriptions", tools, searches if visitor().projector else story).draw()
elif screen == "apart":
    parts.take_apart()
elif screen == "build":
    parts.build()
elif screen == "traps":
    parts.traps()
elif screen == "own":
    write_your_own()
else:
    whole = descriptions.whole_set(visitor().language)
    each_change = ("neutral_precise_japan_first", "telling_vague_japan_first")
    headline(results_on_show(whole), (VAGUE, *each_change, PRECISE))
    draw(tag("p", "", t("descriptions.understand")))
    outline.recap("descriptions", "core/tools/documents.py", "document_tool")
    outline.check_question("descriptions", right="c")
    folded_set(whole, "crossed")

run_dialog()
next_button()
