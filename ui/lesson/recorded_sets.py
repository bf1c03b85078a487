"""Whose recordings a page shows. A comparison is one model's, in the page's language."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.experiments.design import Experiment
from core.experiments.matching import recorded, recorded_models
from core.experiments.openings import Opening
from core.experiments.results import Results
from ui.session.visitor import t, visitor
from ui.widgets.fields import bound

CHOSEN = "recorded-model"


def opening_on_show(whole: Experiment, stay_with: str = "") -> Opening:
    """On the model that the visitor chose. Until they do, on the one that best shows the idea.

    A screen that flips between sets names the model to `stay_with`, wherever that has the set.
    """
    models, model = recorded_models(whole), chosen_model(whole) or stay_with
    models = [model] if model in models else models
    openings = [Opening(recorded(whole, model)) for model in models or [""]]

    def place(opening: Opening) -> tuple[int, int]:
        ranks = [whole.rank(question) for question in opening.showing]
        return ranks[0], -ranks.count(ranks[0])

    return min((each for each in openings if each.showing), key=place, default=openings[0])


def results_on_show(experiment: Experiment, model: str | None = None) -> Results:
    """The visitor's live set once it is done. Until then recordings, if there are any."""
    batch = visitor().batches.get(experiment)
    results = recorded(experiment, model or chosen_model(experiment))
    is_whole = (
        batch and batch.experiment.conditions == experiment.conditions and not batch.missing()
    )
    if batch and (is_whole or not results.cells):
        return batch.results()
    return results


def comparable(results: Results) -> Results:
    """Only the questions that every condition has, so that the counts can stand side by side."""
    columns = [results.column(condition) for condition in results.experiment.conditions]
    shared = [name for name in results.experiment.questions if all(name in c for c in columns)]
    if len(shared) == len(results.experiment.questions):
        return results  # It is graded already.
    return Results(replace(results.experiment, questions=tuple(shared)), results.runs)


def model_switch(experiment: Experiment, on_show: str, key: str = "lesson") -> None:
    """Drawn only where there is a choice."""
    models, key = recorded_models(experiment), f"{CHOSEN}-{key}"
    if len(models) < 2 or on_show not in models:
        return
    kept = bound(key, on_show, partial(visitor().fields.__setitem__, CHOSEN))
    st.selectbox(t("set.model"), models, label_visibility="collapsed", width=230, **kept)


def chosen_model(experiment: Experiment) -> str | None:
    chosen: str | None = visitor().fields.get(CHOSEN)
    return chosen if chosen and chosen in recorded_models(experiment) else None
