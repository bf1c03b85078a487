"""Tool descriptions: the chapter's pair, then what in it matters, then the learner's own."""

from core.experiments import descriptions
from core.experiments.descriptions import PRECISE, VAGUE
from ui.html import draw, tag
from ui.lessons import description_screens, outline
from ui.lessons.own_descriptions import write_your_own
from ui.lessons.question_set import folded_set, headline, results_on_show
from ui.lessons.run_dialog import run_dialog
from ui.lessons.side_by_side import SideBySide
from ui.lessons.story import searches, story
from ui.lessons.tool_choice import tool_lines
from ui.visitor import t, visitor

SCREENS = ("predict", "watch", "apart", "build", "traps", "own", "understand")

pair = descriptions.opening(visitor().language)
tools = [tool_lines(pair.tools(condition)) for condition in pair.conditions]
screen = outline.choose_screen("descriptions", SCREENS)

if screen == "predict":
    outline.predict("descriptions", pair, tools)
elif screen == "watch":
    draw(outline.question_line(pair.wording(pair.questions[0])))
    SideBySide(pair, "descriptions", tools, searches if visitor().projector else story).draw()
elif screen == "apart":
    description_screens.take_apart()
elif screen == "build":
    description_screens.build()
elif screen == "traps":
    description_screens.traps()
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
outline.next_button(screen, SCREENS, "temperature")
