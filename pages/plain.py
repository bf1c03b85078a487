"""Plain or agent: when are several searches worth what they cost?"""

from core.experiments.claims import plain_vs_agent
from ui.lesson.measured import measured_on
from ui.lesson.opening import watch_lesson
from ui.lesson.predictions import opening_of_lesson, predict
from ui.lesson.question_set import folded_set, summary_of
from ui.lesson.recap import recap
from ui.lesson.screen_row import choose_screen
from ui.run.compact import searches
from ui.screens import plain
from ui.session.visitor import t
from ui.shell.navigation import next_button
from ui.widgets.html import draw, tag

screen = choose_screen()

if screen == "predict":
    predict("plain", [t("plain.plain"), t("plain.agent")])
elif screen == "watch":
    watch_lesson("plain", tell=searches, conclude=lambda pair: draw(plain.facts_and_costs(pair)))
elif screen == "kinds":
    on_show = opening_of_lesson("plain").results
    whole, model = on_show.experiment, on_show.models
    draw(tag("p", "", t("plain.kinds")))
    if results := summary_of(whole, model):
        draw(plain.by_kind(results), measured_on(results))
        if {plain_vs_agent.PROMPTED, plain_vs_agent.UNPROMPTED} <= {*results.experiment.questions}:
            draw(tag("p", "", t("plain.phrase")), plain.with_and_without_phrase(results))
    folded_set(whole, "plain", plain.COSTS, model)
else:
    recap("plain", costs=plain.COSTS)

next_button()
