"""Your tools: the model rewrites the confused descriptions, and the visitor may take them."""

from functools import partial

import streamlit as st

from core.base.messages import LabError, Progress
from core.experiments.batch import Batch
from core.experiments.bench.design import Bench
from core.experiments.bench.improving import Improvement, improve, most_requests, starting_point
from core.experiments.results import Results
from core.models.settings import Settings
from core.visitors.kept import Kept
from core.visitors.live_sets import design_of
from ui.run.launching import live_button, live_settings
from ui.screens.your_tools import work
from ui.session.visitor import say, t, visitor
from ui.widgets.charts import table
from ui.widgets.html import draw, tag
from ui.widgets.status import Job
from ui.widgets.typed_text import offer_back

IMPROVING = Job[None]("improving")


def offer_improving(bench: Bench, results: Results) -> None:
    """For a finished test that has misses."""
    try:
        settings = live_settings(bench.language)
        start = starting_point(bench, results.runs, settings)
        most = len(start.missing()) + most_requests(bench)
    except LabError as error:
        draw(tag("p", "aside", say(error.message)))
        return
    if live_button(t("your_tools.improve"), settings):
        visitor().batches.stop()
        IMPROVING.start(partial(_keep, start, settings, design_of(bench), work.kept()))
        st.rerun()
    draw(tag("p", "aside", t("your_tools.about_improve", most=most)))


def _keep(start: Batch, settings: Settings, design: str, kept: Kept, progress: Progress) -> None:
    found = improve(start, settings, progress)
    kept["improvement"] = {"of": design, "found": found.model_dump(mode="json")}


def draw_improvement(bench: Bench) -> None:
    """Only beside the tools and the questions that it was made from."""
    saved = work.kept().get("improvement")
    if not saved or saved["of"] != design_of(bench):
        return
    found = Improvement.model_validate(saved["found"])
    draw(
        tag("h2", "over", t("your_tools.rewrite")), tag("p", "", found.verdict(visitor().language))
    )
    if not found.rewrites:
        return
    titles = (t("your_tools.tool"), t("condition.before"), t("condition.after"))
    draw(table("terms", titles, [(each.tool, each.old, each.new) for each in found.rewrites]))
    if found.is_better:
        st.button(t("your_tools.take_rewrite"), on_click=_use_the_rewrite, args=(found,))
    draw(tag("p", "aside", t("your_tools.read_it" if found.is_better else "your_tools.not_better")))


def _use_the_rewrite(found: Improvement) -> None:
    edits = work.edits()
    for name in edits.keys() & found.descriptions.keys():
        offer_back(f"bench-description-{name}", edits[name])
    work.kept()["edits"] = edits | found.descriptions
