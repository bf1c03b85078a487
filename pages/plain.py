"""Plain or agent: when are several searches worth what they cost?"""

from core.course.questions import questions
from core.experiments.claims import plain_vs_agent
from core.experiments.claims.plain_vs_agent import PROMPTED
from core.experiments.results import Cost, recorded
from ui.lesson import outline
from ui.lesson.question_set import folded_set, headline, measured_on, results_on_show
from ui.lesson.run_dialog import run_dialog
from ui.lesson.screen_row import choose_screen
from ui.lesson.side_by_side import SideBySide
from ui.run.compact import searches
from ui.screens import plain
from ui.session.visitor import t, visitor
from ui.shell.navigation import next_button
from ui.widgets.fields import one_of
from ui.widgets.html import alert, draw, tag

language, setups = visitor().language, [t("plain.plain"), t("plain.agent")]
whole = plain_vs_agent.whole_set(language)
screen = choose_screen()

if screen == "predict":
    outline.predict("plain", plain_vs_agent.opening(language), setups)

elif screen == "watch":
    options = {}
    for name in whole.questions:
        is_recorded = recorded(plain_vs_agent.opening(language, name)).is_whole
        kind = t(f"question_kind.{questions()[name].kind}")
        options[name] = (
            f"[{kind}] {'' if is_recorded else t('pair.live_only')} {whole.wording(name)}"
        )
    question = one_of(t("grid.question"), "plain-question", options, PROMPTED)
    pair = plain_vs_agent.opening(language, question)
    view = SideBySide(pair, "plain" if question == PROMPTED else None, tell=searches)
    if results := view.draw():
        draw(plain.facts_and_costs(results))

elif screen == "kinds":
    results = results_on_show(whole)
    draw(tag("p", "", t("plain.kinds")))
    if results.cells:
        draw(plain.by_kind(results), measured_on(results))
        draw(tag("p", "", t("plain.phrase")), plain.with_and_without_phrase(results))
    else:
        alert("note", t("set.not_recorded"))
    folded_set(whole, "plain", costs=Cost._fields)

else:
    headline(results_on_show(whole), whole.conditions)
    draw(tag("p", "", t("plain.understand")))
    outline.recap("plain", "assets/snippets/plain_rag.py", "plain_rag")
    outline.check_question("plain", right="b")
    folded_set(whole, "plain", costs=Cost._fields)

run_dialog()
next_button()
