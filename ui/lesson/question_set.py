"""A whole question set: its chart, verdicts and grid, from recordings or from a live batch."""

from collections.abc import Sequence

import streamlit as st

from core.experiments.design import Experiment
from core.experiments.results import Results
from ui.lesson.going_live import button_row, drop_button, follow_batch, live_buttons
from ui.lesson.grid import draw_grid
from ui.lesson.measured import gaps, measured_on
from ui.lesson.recorded_sets import results_on_show
from ui.session.transient import Transient
from ui.session.visitor import t, visitor
from ui.shell.navigation import here
from ui.widgets.charts import score_chart
from ui.widgets.html import alert, draw, tag

OPEN_SET = Transient("open-set", tuple[object, ...], "tab")  # the screen, and which of its sets


def not_recorded() -> str:
    return t("set.not_recorded", language=t(f"language.{visitor().language}"))


def whole_set_button(experiment: Experiment, key: str, label: str = "") -> None:
    if len(experiment.questions) == 1 and not label:
        return
    st.button(
        label or t("set.open", n=len(experiment.questions)),
        f"open-{key}",
        type="tertiary",
        icon=":material/table_rows:",
        on_click=OPEN_SET.set,
        args=((here(), key),),
    )


def in_place_of_the_screen(
    experiment: Experiment, key: str, model: str, costs: Sequence[str] = ()
) -> bool:
    """Draws the set if its button was pressed, and says whether it did."""
    if OPEN_SET.get() != (here(), key):
        OPEN_SET.clear()
        return False
    icon = ":material/arrow_back:"
    st.button(t("set.back"), "close-set", icon=icon, on_click=OPEN_SET.clear)
    _whole_set(experiment, key, costs, model)
    return True


def draw_results(results: Results, key: str, costs: Sequence[str] = ()) -> None:
    draw(
        measured_on(results),
        score_chart(results, costs),
        tag("p", "aside", t("chart.about")),
        gaps(results),
    )
    if errors := sum(score.errors for score in results.scores()):
        alert("problem", t("batch.errors", errors=errors))
    draw(tag("p", "aside", t("grid.about")))
    draw_grid(results, key)
    name = f"{results.experiment.scene}-{key}.csv"
    st.download_button(
        t("set.csv"), results.to_csv, name, "text/csv", f"csv-{key}", on_click="ignore"
    )


def _whole_set(
    experiment: Experiment, key: str, costs: Sequence[str], model: str | None = None
) -> None:
    """Here a live set is shown as it fills."""
    batch = visitor().batches.get(experiment)
    with button_row():
        live_buttons(experiment, key, t("set.live"))
        if batch and not batch.running:
            drop_button(experiment, key, t("set.discard"))
    follow_batch(experiment)
    results = batch.results() if batch else results_on_show(experiment, model)
    if not (batch or results.cells):
        draw(tag("p", "aside", t("set.nothing_recorded")))
    elif not (results.is_whole or (batch and batch.running)):
        counts = {"done": len(results.runs), "total": len(results.experiment.run_keys())}
        alert("note", t("set.partly_run" if batch else "set.partly_recorded", **counts))
    if results.cells:
        draw_results(results, key, costs)
