"""Plain or agent: when are several searches worth what they cost?"""

from core.experiments.claims import plain_vs_agent
from ui.lesson.opening import watch_lesson
from ui.lesson.predictions import predict
from ui.lesson.question_set import folded_set, measured_on, summary_of
from ui.lesson.recap import recap
from ui.lesson.screen_row import choose_screen
from ui.run.compact import searches
from ui.screens import plain
from ui.session.visitor import t, visitor
from ui.shell.navigation import next_button
from ui.widgets.html import draw, tag

screen = choose_screen()

if screen == "predict":
    predict("plain", [t("plain.plain"), t("plain.agent")])
elif screen == "watch":
    watch_lesson("plain", tell=searches, conclude=lambda pair: draw(plain.facts_and_costs(pair)))
elif screen == "kinds":
    whole = plain_vs_agent.whole_set(visitor().language)
    draw(tag("p", "", t("plain.kinds")))
    if results := summary_of(whole):
        draw(plain.by_kind(results), measured_on(results))
        if {plain_vs_agent.PROMPTED, plain_vs_agent.UNPROMPTED} <= {*results.experiment.questions}:
            draw(tag("p", "", t("plain.phrase")), plain.with_and_without_phrase(results))
    folded_set(whole, "plain", costs=plain.COSTS)
else:
    recap("plain", costs=plain.COSTS)

next_button()
