"""Chain of thought: the same sums, after an example with its steps and one without."""

from core.experiments.claims import cot
from ui.lesson.opening import watch_lesson
from ui.lesson.predictions import predict
from ui.lesson.recap import recap
from ui.lesson.screen_row import choose_screen
from ui.screens.cot import edited, example_replies, examples
from ui.session.visitor import visitor
from ui.shell.navigation import next_button

language = visitor().language
screen = choose_screen()

if screen == "predict":
    predict("cot", examples(language))
elif screen == "watch":
    watch_lesson("cot", edit=edited, field="cot-problem", notes=example_replies, roomy=True)
else:
    recap("cot", cot.whole_set(language), costs=("output_tokens", "input_tokens"))

next_button()
