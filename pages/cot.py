"""Chain of thought: the same sums, after an example with its steps and one without."""

from core.course.current import course
from core.experiments.catalogue import compared_in
from core.experiments.claims import cot
from ui.lesson.opening import watch_lesson
from ui.lesson.predictions import predict
from ui.lesson.recap import recap
from ui.lesson.screen_row import choose_screen
from ui.screens.cot import edited, example_replies, examples, offer_the_original, with_own_example
from ui.session.visitor import visitor
from ui.shell.navigation import next_button

language = visitor().language
screen = choose_screen()

if screen == "predict":
    predict("cot", examples(language))
elif screen == "watch":
    whole = with_own_example(compared_in("cot", language, course()))
    watch_lesson(
        "cot", edit=edited, whole=whole, field="cot-problem", notes=example_replies, roomy=True
    )
    offer_the_original(language)
else:
    recap("cot", with_own_example(cot.whole_set(language)), costs=("output_tokens", "input_tokens"))
    offer_the_original(language)

next_button()
