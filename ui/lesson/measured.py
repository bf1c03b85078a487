"""How a figure or an example was measured: one quiet line in view, and the rest in a popover."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.experiments.results import Results
from core.experiments.summary import verdict
from ui.session.visitor import t, visitor
from ui.widgets.html import Html, draw, tag


def how_measured(results: Results, line: str = "", *more: str) -> DeltaGenerator:
    """Returns the popover, for the caller to add the way to its set and the choice of model."""
    line = line or t("measured.real")
    if results.is_earlier:
        line = f"{line} {t('record.earlier_short')}"
    st.html(tag("div", "lab", tag("p", "aside", line)), width="content")
    details = st.popover(t("measured.open"), type="tertiary").container(width=520, gap="xsmall")
    if results.runs:
        with details:
            draw(measured_on(results), *(tag("p", "aside", each) for each in more), gaps(results))
    return details


def measured_on(results: Results) -> Html:
    runs, language = results.runs.values(), t(f"language.{results.experiment.language}")
    sentences = [t("batch.measured", model=results.models, language=language)]
    if results.is_earlier:
        sentences.append(t("record.earlier"))
    if days := sorted({str(run.started.date()) for run in runs}):
        sentences.append(t("measured.on", days=" ~ ".join(dict.fromkeys((days[0], days[-1])))))
    if any(run.spec.prompt.style == "small" and run.spec.tools for run in runs):
        sentences.append(t("measured.helped"))
    return tag("p", "aside", " ".join(sentences))


def gaps(results: Results) -> Html:
    """Whether each difference is more than noise. One question cannot tell."""
    conditions = set(results.experiment.conditions)
    pairs = [pair for pair in results.experiment.pairs() if len(conditions & set(pair)) == 2]
    tested = [pair for pair in pairs if results.compare(*pair).n > 1]
    lines = [tag("li", "", verdict(results, *pair, visitor().language)) for pair in tested]
    about = [tag("ul", "verdicts", *lines), tag("p", "aside", t("measured.p"))] if lines else []
    return tag("div", "", *about)
