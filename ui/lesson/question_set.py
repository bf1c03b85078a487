"""A whole question set: its chart, verdicts and grid, from recordings or from a live batch."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from core.experiments.design import Experiment
from core.experiments.results import Results, recorded
from core.experiments.summary import label, verdict
from ui.lesson.going_live import follow_batch, live_buttons
from ui.lesson.grid import draw_grid
from ui.session.visitor import t, visitor
from ui.widgets.charts import score_chart
from ui.widgets.html import Html, alert, draw, tag


def results_on_show(experiment: Experiment) -> Results:
    """The visitor's live batch; else the recordings, in English if only those are whole."""
    if batch := visitor().batches.get(experiment):
        return batch.results()
    for language in (experiment.language, "en"):
        if (results := recorded(replace(experiment, language=language))).is_whole:
            return results
    return Results(experiment, {})


def headline(results: Results, conditions: Sequence[str]) -> None:
    """The result in words, for those who leave the chart folded."""
    if not results.cells:
        alert("note", t("set.not_recorded"))
        return
    counts = [
        t("set.count", name=label(name, visitor().language), correct=score.correct, n=score.n)
        for name in conditions
        for score in [results.score(name)]
    ]
    draw(tag("p", "lead", *(tag("span", "count", count) for count in counts)), measured_on(results))


def measured_on(results: Results) -> Html:
    language = t(f"language.{results.experiment.language}")
    return tag("p", "aside", t("batch.measured", model=results.models, language=language))


def folded_set(experiment: Experiment, key: str, costs: Sequence[str] = ()) -> None:
    title = t(
        "set.title", questions=len(experiment.questions), conditions=len(experiment.conditions)
    )
    batch, name = visitor().batches.get(experiment), f"set-{key}"
    fold = st.expander(title, bool(batch), key=name, on_change="rerun")
    if fold.open:
        with fold:
            _whole_set(experiment, key, costs)


def draw_results(results: Results, key: str, costs: Sequence[str] = ()) -> None:
    language = visitor().language
    sentences = [verdict(results, *pair, language) for pair in results.experiment.pairs()]
    draw(
        measured_on(results),
        score_chart(results, costs),
        tag("p", "aside", t("chart.about")),
        tag("ul", "verdicts", *(tag("li", "", sentence) for sentence in sentences)),
    )
    if errors := sum(score.errors for score in results.scores()):
        alert("problem", t("batch.errors", errors=errors))
    draw(tag("p", "aside", t("grid.about")))
    draw_grid(results, key)
    name = f"{results.experiment.scene}-{key}.csv"
    st.download_button(
        t("set.csv"), results.to_csv, name, "text/csv", f"csv-{key}", on_click="ignore"
    )


def _whole_set(experiment: Experiment, key: str, costs: Sequence[str]) -> None:
    batch = visitor().batches.get(experiment)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        live_buttons(experiment, key, t("set.live"))
        if batch and not batch.running:
            st.button(
                t("set.discard"), f"drop-{key}", on_click=visitor().batches.drop, args=(experiment,)
            )
    follow_batch(experiment)
    if (results := results_on_show(experiment)).cells:
        draw_results(results, key, costs)
