"""The buttons that start, stop and resume a batch on the visitor's own model."""

from collections.abc import Collection

import streamlit as st

from core.base.messages import LabError
from core.experiments.batch import Batch
from core.experiments.design import Experiment
from core.experiments.recorder import fresh_runs
from ui.run.launching import with_download, without_downloads
from ui.session.visitor import say, t, visitor
from ui.shell.sidebar import current_settings
from ui.widgets.html import alert, draw, tag
from ui.widgets.polling import keep_drawing
from ui.widgets.status import draw_status

POLL_SECONDS = 0.7


def live_buttons(
    experiment: Experiment,
    key: str,
    label: str,
    questions: Collection[str] = (),
    *,
    reuse_recordings: bool = False,
) -> None:
    """The number of calls comes first. Recordings are reused only if this model made them."""
    me, batch = visitor(), visitor().batches.get(experiment)
    if batch and batch.running:
        if st.button(t("control.stop"), f"stop-{key}", icon=":material/stop:"):
            batch.stop()
            batch.wait(1)
            st.rerun()
        return
    try:
        settings = without_downloads(current_settings(), experiment.language)
        # Runs of two models must never end up in one batch.
        if not (batch and batch.can_resume_on(settings) and batch.missing()):
            batch = Batch(experiment, fresh_runs(experiment, settings) if reuse_recordings else {})
        low, high = batch.calls(settings, questions)
    except LabError as error:
        alert("note", say(error.message))
        return

    resumes = batch is me.batches.get(experiment) and not reuse_recordings
    label = with_download(label, settings)
    if st.button(t("batch.resume") if resumes else label, f"run-{key}", icon=":material/bolt:"):
        me.start_batch(batch, settings, questions)
        st.rerun()
    cost = [t("batch.calls" if low == high else "batch.calls_range", low=low, high=high)]
    if settings.provider == "builtin":
        cost.append(t("batch.builtin"))
    else:
        cost.append(t("batch.endpoint", model=settings.model, at_once=settings.at_once))
    if any(other.running for other in me.batches.values()):
        cost.append(t("batch.pauses"))
    draw(tag("p", "aside", " ".join(cost)))


def follow_batch(experiment: Experiment) -> None:
    """Progress, or why it failed. The page is redrawn whenever another run has ended."""
    batch = visitor().batches.get(experiment)
    if not batch:
        return
    if not batch.running:
        if batch.problem:
            alert("problem", say(batch.problem))
        return
    done, total = len(batch.results().runs), len(experiment.takes())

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
                draw_status(live.snapshot)

    keep_drawing(done, look, paint, moving=True, poll_seconds=POLL_SECONDS)
