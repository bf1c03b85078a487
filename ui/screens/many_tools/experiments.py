"""Many tools: the screens that are more than a pair of runs."""

import streamlit as st

from core.experiments.claims import company, scorecard, tool_count
from core.experiments.claims.be_the_agent import model_paths
from core.experiments.claims.company import FIRST, GREETING, MODES, QUESTIONS
from core.experiments.results import recorded
from core.experiments.summary import label, verdict
from core.running.specs import following
from core.runs.run import Run
from core.visitors import store
from ui.lesson.going_live import follow_batch, live_buttons
from ui.lesson.grid import draw_grid
from ui.lesson.outline import question_line
from ui.lesson.question_set import folded_set, measured_on, results_on_show
from ui.lesson.side_by_side import SideBySide
from ui.run.inside_step import prompt_html
from ui.screens.be_the_agent import OwnPath
from ui.screens.many_tools.asking import ask_the_company
from ui.screens.tool_calling.graph import draw_graph
from ui.session.visitor import t, visitor
from ui.widgets.charts import score_chart, table
from ui.widgets.fields import either, one_of, switch
from ui.widgets.html import Html, alert, draw, tag

PARTS = ("model", "planning", "memory", "tools")

RECENT_RUNS = 20  # among which a conversation is looked for


def four_parts() -> Html:
    parts = (
        tag("div", "setup", tag("b", "", t(f"part.{name}")), tag("p", "", t(f"part.{name}_is")))
        for name in PARTS
    )
    return tag("div", "parts", *parts)


def ask_with_modes() -> None:
    language = visitor().language
    run_, graph = st.columns([3, 2], gap="medium")
    with graph.container(gap="xsmall"):
        chosen = either(t("many.mode"), "mode", {mode: label(mode, language) for mode in MODES})
        mode = next(mode for mode in MODES if mode == chosen)
        draw(tag("p", "", t(f"mode.{mode}")))
    with run_.container(gap="xsmall"):
        options = {}
        for name in (*QUESTIONS, GREETING):
            one = company.one_run(language, mode, name)
            mark = "" if recorded(one).is_whole else f"{t('pair.live_only')} "
            options[name] = mark + one.wording(name)
        question = one_of(t("grid.question"), "company-question", options)
        results = SideBySide(company.one_run(language, mode, question), says_who_won=False).draw()
        if results and question != GREETING and not results.score(mode).correct:
            alert("note", t("many.failed"))
    with graph:
        draw_graph(mode, next(iter(results.runs.values())) if results else None, "TD")
    fold = st.expander(t("many.own_question"), key="own-company", on_change="rerun")
    if fold.open:
        with fold:
            ask_the_company("many", mode)


def solve_it_yourself() -> None:
    paths = model_paths(visitor().language)
    options = {name: paths.wording(name) for name in QUESTIONS}
    path = OwnPath(paths, one_of(t("grid.question"), "company-question", options))
    path.draw()
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        path.draw_buttons()
        with st.popover(t("many.hint")):
            draw(tag("pre", "", t(f"hint.{path.question}")))


def remember() -> None:
    pair = company.memory(visitor().language)
    first = results_on_show(pair).runs.get(pair.cell(MODES[0], FIRST)[0])
    if first:
        draw(
            tag("p", "", t("many.earlier", question=first.spec.question, answer=first.answer or ""))
        )
    draw(question_line(pair.wording(pair.questions[0])))
    results = SideBySide(pair, says_who_won=False).draw()
    fold = st.expander(t("many.what_it_sees"), key="memory", on_change="rerun")
    if not fold.open:
        return
    with fold:
        is_on = switch(t("many.memory"), "memory", default=True)
        if results:
            (run,) = results.cells[pair.conditions[is_on], pair.questions[0]].runs
            draw(*(tag("div", "own-prompt", prompt_html(call, 0)) for call in run.calls[:1]))
        if last := _last_conversation() or first:
            draw(tag("p", "", t("many.follow_up", question=last.spec.question)))
            ask_the_company("memory", change=lambda spec: following(last, spec) if is_on else spec)


def count_the_tools() -> None:
    language = visitor().language
    whole = tool_count.whole_set(language)
    draw(tag("p", "", t("many.counts")))
    if (results := results_on_show(whole)).cells:
        sentences = (tag("li", "", verdict(results, *pair, language)) for pair in whole.pairs())
        draw(score_chart(results, ("input_tokens",)), measured_on(results))
        draw(tag("ul", "verdicts", *sentences))
    with st.expander(t("many.decoys")):
        rows = [(decoy.name, decoy.description) for decoy in tool_count.decoys(language)]
        draw(table("terms", (t("many.decoy"), t("own.description")), rows))
    folded_set(whole, "tool-count", costs=("input_tokens",))


def score() -> None:
    whole = scorecard.whole_set(visitor().language)
    draw(tag("p", "", t("many.scorecard")))
    if (results := results_on_show(whole)).cells:
        draw_grid(results, "scorecard")
        draw(measured_on(results), tag("p", "aside", t("grid.about")))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        live_buttons(whole, "scorecard", t("many.score_mine"))
        st.download_button(t("set.csv"), results.to_csv, "scorecard.csv", on_click="ignore")
    follow_batch(whole)


def _last_conversation() -> Run | None:
    """The visitor's latest answer by tool calling. A question that failed since does not count."""
    me = visitor()
    runs = (store.load_run(me.id, listed.id) for listed in store.list_runs(me.id)[:RECENT_RUNS])
    return next(
        (run for run in runs if run and run.answer and run.spec.strategy == "tool-calling"), None
    )
