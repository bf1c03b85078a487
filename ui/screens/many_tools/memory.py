"""Many tools: a follow-up question with and without memory, and one of the learner's own."""

import streamlit as st

from core.experiments.claims import company
from core.experiments.results import Results
from core.running.specs import following
from core.runs.run import Run
from core.visitors import store
from ui.lesson.opening import outcome, watch
from ui.lesson.recorded_sets import opening_on_show
from ui.run.inside_step import prompt_html
from ui.screens.many_tools.asking import ask_the_company
from ui.session.visitor import t, visitor
from ui.widgets.fields import switch
from ui.widgets.html import Html, draw, tag

RECENT_RUNS = 20  # among which a conversation is looked for


def remember() -> None:
    opening = opening_on_show(company.memory(visitor().language))
    results = watch(opening, "memory", outcome(opening.results), before_question=_what_came_before)
    last = _last_conversation() or _first_run(opening.example)
    draw(tag("h2", "", t("many.own_follow_up")))
    is_on = switch(t("many.memory"), "memory", default=True)
    draw(
        tag(
            "p",
            "",
            t("many.follow_up", question=last.spec.question) if last else t("many.ask_first"),
        )
    )
    ask_the_company("memory", change=lambda spec: following(last, spec) if last and is_on else spec)
    if results:
        pair = results.experiment
        (run,) = results.cells[pair.conditions[is_on], pair.questions[0]].runs
        with st.expander(t("many.what_it_sees")):
            draw(*(tag("div", "own-prompt", prompt_html(call, 0)) for call in run.calls[:1]))


def _first_run(pair: Results) -> Run | None:
    """The run that opened the conversation. It is the one that is in neither column."""
    compared = {
        pair.experiment.cell(name, pair.experiment.questions[0])[0]
        for name in pair.experiment.conditions
    }
    return next((run for take, run in pair.runs.items() if take not in compared), None)


def _what_came_before(pair: Results) -> Html:
    if not (first := _first_run(pair)):
        return tag("p", "")
    return tag("p", "", t("many.earlier", question=first.spec.question, answer=first.answer or ""))


def _last_conversation() -> Run | None:
    """The visitor's latest answer by tool calling. A question that failed since does not count."""
    me = visitor()
    runs = (store.load_run(me.id, listed.id) for listed in store.list_runs(me.id)[:RECENT_RUNS])
    return next(
        (run for run in runs if run and run.answer and run.spec.strategy == "tool-calling"), None
    )
