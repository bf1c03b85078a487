"""Many tools: the screens that are more than a pair of runs."""

import streamlit as st

from core.experiments.claims import company, scorecard, tool_count
from core.experiments.claims.be_the_agent import model_paths
from core.experiments.claims.company import GREETING, MODES, QUESTIONS
from core.experiments.results import Results, recorded
from core.experiments.summary import verdict
from ui.lesson.going_live import button_row, follow_batch, live_buttons
from ui.lesson.grid import draw_grid
from ui.lesson.measured import measured_on
from ui.lesson.question_set import folded_set, summary_of
from ui.lesson.side_by_side import SideBySide
from ui.screens.be_the_agent import OwnPath
from ui.screens.many_tools.asking import ask_the_company
from ui.screens.tool_calling.graph import draw_graph
from ui.session.visitor import t, visitor
from ui.widgets.charts import score_chart, table
from ui.widgets.fields import either, one_of
from ui.widgets.html import Html, alert, draw, tag

PARTS = ("model", "planning", "memory", "tools")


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
        names: dict[str, str] = {mode: company.CONDITIONS[mode].label(language) for mode in MODES}
        chosen = either(t("many_tools.mode"), "mode", names)
        mode = next(mode for mode in MODES if mode == chosen)
        draw(tag("p", "", t(f"mode.{mode}")))
    with run_.container(gap="xsmall"):
        options = {}
        for name in (*QUESTIONS, GREETING):
            one = company.one_run(language, mode, name)
            mark = "" if recorded(one).is_whole else f"{t('pair.live_only')} "
            options[name] = mark + one.wording(name)
        question = one_of(t("grid.question"), "company-question", options)
        results = SideBySide(company.one_run(language, mode, question)).draw()
        if results and question != GREETING and _has_failed(results):
            alert("note", t("many_tools.failed"))
    with graph:
        draw_graph(mode, next(iter(results.runs.values())) if results else None, "TD")
    fold = st.expander(t("many_tools.own_question"), key="own-company", on_change="rerun")
    if fold.open:
        with fold:
            ask_the_company("many", mode)


def _has_failed(results: Results) -> bool:
    return any(cell.verdict.outcome in ("wrong", "broken") for cell in results.cells.values())


def solve_it_yourself() -> None:
    paths = model_paths(visitor().language)
    options = {name: paths.wording(name) for name in QUESTIONS}
    path = OwnPath(paths, one_of(t("grid.question"), "company-question", options))
    path.draw()
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        path.draw_buttons()
        with st.popover(t("many_tools.hint")):
            draw(tag("pre", "", t(f"hint.{path.question}")))


def count_the_tools() -> None:
    language = visitor().language
    whole = tool_count.whole_set(language)
    draw(tag("p", "", t("many_tools.counts", n=len(whole.questions))))
    if results := summary_of(whole):
        few, many = map(results.score, whole.pairs()[0])
        if many.correct >= few.correct:
            why = t("many_tools.no_harm", model=results.models)
            alert("note", tag("b", "", t("opening.not_shown")), why)
        sentences = (tag("li", "", verdict(results, *pair, language)) for pair in whole.pairs())
        draw(score_chart(results, ("input_tokens",)), measured_on(results))
        draw(tag("ul", "verdicts", *sentences))
    with st.expander(t("many_tools.decoys")):
        rows = [(decoy.name, decoy.description) for decoy in tool_count.decoys(language)]
        draw(table("terms", (t("many_tools.decoy"), t("own.description")), rows))
    folded_set(whole, "tool-count", costs=("input_tokens",))


def score() -> None:
    whole = scorecard.whole_set(visitor().language)
    draw(tag("p", "", t("many_tools.scorecard")))
    with button_row():
        live_buttons(whole, "scorecard", t("many_tools.score_mine"))
    follow_batch(whole)
    batch = visitor().batches.get(whole)
    if results := batch.results() if batch else summary_of(whole):
        draw_grid(results, "scorecard")
        if results.cells:
            draw(measured_on(results), tag("p", "aside", t("grid.about")))
            st.download_button(t("set.csv"), results.to_csv, "scorecard.csv", on_click="ignore")
