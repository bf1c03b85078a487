"""The buttons that start, stop and resume a batch on the visitor's own model."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.base.messages import LabError
from core.experiments.design import Experiment
from core.models.settings import Settings
from ui.run.launching import live_settings, with_download
from ui.session.visitor import say, t, visitor
from ui.shell.first_model import must_choose, offer_granite_after_failure, open_choice
from ui.widgets.dialogs import ask_first
from ui.widgets.html import alert, draw, tag
from ui.widgets.model_limits import warn_after_set, warn_before_set
from ui.widgets.polling import keep_drawing
from ui.widgets.status import status_html

POLL_SECONDS = 0.7
BUILTIN_CALL_SECONDS = (5, 60)  # of the default model, on two cores
BOLT = ":material/bolt:"


def button_row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", gap="xsmall")


def quiet_row(key: str) -> DeltaGenerator:
    """For tertiary buttons under a screen's content, which leave Next as its one main button."""
    return st.container(horizontal=True, vertical_alignment="center", key=f"quiet-{key}")


def live_buttons(
    experiment: Experiment, key: str, label: str, *, reuse: bool = False, main: bool = False
) -> None:
    """For a `button_row`. With `reuse`, no run that this model has made is made again."""
    batches, batch = visitor().batches, visitor().batches.get(experiment)
    if batch:
        # Stop keeps its place when the set ends, so that a late click hits nothing else.
        icon = ":material/stop:"
        if st.button(t("control.stop"), f"stop-{key}", icon=icon, disabled=not batch.running):
            batch.stop()
            batch.wait(1)
            st.rerun()
        if batch.running:
            return
    try:
        settings = live_settings(experiment.language)
        # Runs of two models must never end up in one batch.
        resumes = batch and batch.can_resume_on(settings) and (reuse or batch.missing())
        is_replaced = not (resumes or reuse) and batches.get(experiment, settings)
        if not (batch and resumes):
            batch = batches.new(experiment, settings, reuse=reuse)
        elif not batch.missing():
            return
        low, high = batch.calls(settings)
    except LabError as error:
        alert("note", say(error.message))
        return

    label = t("batch.resume") if resumes and not reuse else with_download(label, settings)
    start = partial(batches.start, batch, settings)
    if st.button(label, f"run-{key}", type="primary" if main else "secondary", icon=BOLT):
        if must_choose():
            open_choice()
        elif is_replaced:
            ask_first(label, t("batch.replaces"), start)
        else:
            start()
        st.rerun()
    draw(tag("p", "aside", _cost(low, high, settings)))
    if resumes and batch.problem:
        offer_granite_after_failure(key)
    warn_before_set(experiment, settings, high)


def drop_button(experiment: Experiment, key: str, label: str) -> None:
    drop = partial(visitor().batches.drop, experiment)
    st.button(label, f"drop-{key}", on_click=ask_first, args=(label, t("batch.drops"), drop))


def _cost(low: int, high: int, settings: Settings) -> str:
    cost = [t("batch.calls" if low == high else "batch.calls_range", low=low, high=high)]
    if settings.provider == "builtin":
        fastest, slowest = (round(settings.slowness) * each for each in BUILTIN_CALL_SECONDS)
        cost.append(t("batch.builtin", low=fastest, high=slowest))
    else:
        cost.append(t("batch.endpoint", model=settings.model, at_once=settings.at_once))
    if visitor().batches.running:
        cost.append(t("batch.pauses"))
    return " ".join(cost)


def follow_batch(experiment: Experiment) -> None:
    """Progress, or why it failed. The page is redrawn whenever another run has ended."""
    batch = visitor().batches.get(experiment)
    if not batch:
        return
    if problem := visitor().saver.problem:
        alert("problem", t("file.not_kept"), say(problem))
    if not batch.running:
        if batch.problem:
            alert("problem", say(batch.problem))
        warn_after_set(batch.results().runs.values())
        return
    done, total = len(batch.results().runs), len(experiment.run_keys())

    def look() -> int | None:
        return done if batch.running and len(batch.results().runs) == done else None

    def paint(_: int) -> None:
        progress = t("batch.progress", done=done, total=total)
        draw(
            tag("p", "", progress),
            tag("progress", "", value=str(done / total), aria_label=progress),
        )
        for live in list(batch.under_way().values())[:1]:
            if live.snapshot.doing:
                draw(status_html(live.snapshot))

    keep_drawing(done, look, paint, moving=True, poll_seconds=POLL_SECONDS)
