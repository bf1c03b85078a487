"""Your tools: test them, see the misses, edit a description, and test again."""

from typing import Any

import streamlit as st

from core.experiments.bench import report
from core.experiments.bench.design import AFTER, Bench
from core.experiments.bench.tool_list import ToolList
from core.experiments.matching import recorded
from core.experiments.results import Results
from ui.lesson.going_live import button_row, follow_batch, live_buttons
from ui.screens.your_tools import findings, improving, work
from ui.session.visitor import t, visitor
from ui.widgets.fields import one_of
from ui.widgets.html import alert, draw, tag
from ui.widgets.typed_text import shared_text


def score_and_improve(loaded: ToolList) -> None:
    now = {"edits": work.edits(), "questions": work.kept()["questions"]}
    bench = work.bench_of(loaded, now)
    tested, results = _latest_results(loaded, now) or (bench, Results(bench, {}))

    with st.container():  # It keeps the fields below in their place.
        if not (is_improving := improving.IMPROVING.follow()):
            with button_row():
                label = t("your_tools.run_again" if AFTER in bench.conditions else "your_tools.run")
                live_buttons(bench, "bench", label, reuse=True, main=True)
            follow_batch(bench)
            improving.draw_improvement(bench)
    found, editing = st.columns([3, 2], gap="medium")
    with found:
        if tested != bench:
            alert("note", t("your_tools.stale"))
        if results.runs and not visitor().batches.get(tested):
            draw(tag("p", "aside", t("your_tools.is_recorded", model=results.models)))
        _draw_results(tested, results)
    with editing:
        _edit(loaded, results)
        score = results.score(tested.latest)
        if tested == bench and score.correct < score.n == len(bench.cases) and not is_improving:
            improving.offer_improving(bench, results)


def _latest_results(loaded: ToolList, now: dict[str, Any]) -> tuple[Bench, Results] | None:
    """While a change waits for its test, the misses that led to it stay on show."""
    versions: list[dict[str, Any]] = [now, work.kept().get("tested") or now, now | {"edits": {}}]
    for version in versions:
        bench = work.bench_of(loaded, version)
        batch = visitor().batches.get(bench)
        results = batch.results() if batch else recorded(bench)  # The example is recorded.
        if batch or results.is_whole:
            work.kept()["tested"] = version
            return bench, results
    return None


def _draw_results(bench: Bench, results: Results) -> None:
    if not any(score.n for score in results.scores()):
        draw(tag("p", "", t("your_tools.not_run")), tag("p", "aside", t("your_tools.method")))
        return
    findings.draw_scores(bench, results)
    if results.score(bench.latest).n:
        findings.draw_misses(bench, results, bench.latest)
        draw(findings.matrix(bench, results, bench.latest))
    if names := report.untested(bench):
        draw(tag("p", "aside", t("your_tools.untested", names=", ".join(names))))
    findings.offer_every_pick(bench, results)
    draw(
        tag("p", "aside", t("your_tools.method"), " ", t("your_tools.model", model=results.models))
    )


def _edit(loaded: ToolList, results: Results) -> None:
    """The tools that were confused come first."""
    originals = {tool.name: tool.description for tool in loaded.tools}
    edited, edits = work.edited_tools(loaded), work.edits()
    misses = report.misses(results, results.experiment.conditions[-1])
    confused = [name for miss in misses for name in miss.confused if name in originals]
    draw(tag("h2", "", t("your_tools.edit")))
    name = one_of(
        t("your_tools.tool"), "bench-edited", {each: each for each in [*confused, *originals]}
    )

    def keep(text: str) -> None:
        work.kept()["edits"] = work.edits() | {name: text}
        visitor().fields["bench-edited"] = name  # New misses must not take it off the screen.

    description = edits.get(name, originals[name])
    key = f"bench-description-{name}"
    shared_text(t("your_tools.description"), key, description, keep, lines=4, max_chars=None)
    with st.container(horizontal=True, gap="xsmall"):
        st.button(t("your_tools.apply"))  # A text area sends its text only once it is left.
        st.download_button(t("your_tools.save_tools"), edited.text, edited.file, on_click="ignore")
    if description != originals[name]:
        draw(tag("p", "aside", t("your_tools.as_loaded", description=originals[name])))
