"""Your tools: test them, see the misses, edit a description, and test again."""

import streamlit as st

from core.experiments.bench import report
from core.experiments.bench.design import AFTER, Bench, new_bench
from core.experiments.bench.tool_list import ToolList
from core.experiments.results import Results, recorded
from ui.lesson.going_live import follow_batch, live_buttons
from ui.screens.your_tools import findings, work
from ui.session.visitor import t, visitor
from ui.widgets.html import alert, draw, tag
from ui.widgets.typed_text import shared_text


def score_and_improve(loaded: ToolList) -> None:
    bench = work.bench_of(loaded)
    tested, results = _latest_results(bench, new_bench([loaded], bench.cases))

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        label = t("bench.run_again" if AFTER in bench.conditions else "bench.run")
        live_buttons(bench, "bench", label, reuse=True, main=True)
    follow_batch(bench)
    found, editing = st.columns([3, 2], gap="medium")
    with found:
        if tested != bench:
            alert("note", t("bench.stale"))
        if results.runs and not visitor().batches.get(tested):
            draw(tag("p", "aside", t("bench.is_recorded", model=results.models)))
        _draw_results(tested, results)
    with editing:
        _edit(loaded, results)


def _latest_results(bench: Bench, unedited: Bench) -> tuple[Bench, Results]:
    """While an edit waits for its test, the misses that led to it stay on show."""
    for each in (bench, st.session_state.get("bench_tested", unedited), unedited):
        if batch := visitor().batches.get(each):
            st.session_state.bench_tested = each
            return each, batch.results()
        if (shipped := recorded(each)).is_whole:  # They have loaded the example.
            return each, shipped
    return bench, Results(bench, {})


def _draw_results(bench: Bench, results: Results) -> None:
    if not any(score.n for score in results.scores()):
        draw(tag("p", "", t("bench.not_run")), tag("p", "aside", t("bench.method")))
        return
    findings.draw_scores(bench, results)
    if results.score(bench.latest).n:
        findings.draw_misses(bench, results, bench.latest)
        draw(findings.matrix(bench, results, bench.latest))
    findings.offer_every_pick(bench, results)
    draw(tag("p", "aside", t("bench.method"), " ", t("bench.model", model=results.models)))


def _edit(loaded: ToolList, results: Results) -> None:
    """The tools that were confused come first."""
    originals = {tool.name: tool.description for tool in loaded.tools}
    edited, edits = work.edited_tools(loaded), work.kept().get("edits", {})
    misses = report.misses(results, results.experiment.conditions[-1])
    confused = [name for miss in misses for name in miss.confused if name in originals]
    draw(tag("h2", "", t("bench.edit")))
    name = st.selectbox(t("bench.tool"), dict.fromkeys([*confused, *originals]), key="bench-edited")

    def keep(text: str) -> None:
        work.kept()["edits"] = work.kept().get("edits", {}) | {name: text}

    description = edits.get(name, originals[name])
    key = f"bench-description-{name}"
    shared_text(t("bench.description"), key, description, keep, lines=4, max_chars=None)
    if description != originals[name]:
        draw(tag("p", "aside", t("bench.as_loaded", description=originals[name])))
    with st.container(horizontal=True, gap="xsmall"):
        st.button(t("bench.apply"))  # A text area sends its text only once it is left.
        st.download_button(t("bench.save_tools"), edited.text, edited.file, on_click="ignore")
