"""The dialog that opens the run behind a result."""

from functools import partial
from uuid import uuid4

import streamlit as st

from core.experiments.claims.cot import number_in
from core.experiments.graders.numbers import written
from core.experiments.results import Results
from core.runs.cards import cards_of
from core.runs.run import Run
from core.visitors import store
from ui.lesson.outline import question_line
from ui.run.compact import story, verdict_line
from ui.run.inside_step import draw_inside
from ui.session.visitor import say, t, visitor
from ui.shell.navigation import PAGES
from ui.widgets.dialogs import close_dialog, open_dialog
from ui.widgets.html import alert, draw


def open_cell(results: Results, condition: str, question: str) -> None:
    if (condition, question) in results.cells:
        title = results.experiment.label(condition, visitor().language)
        open_dialog(title, partial(_draw, results, condition, question), "large")


def _draw(results: Results, condition: str, question: str) -> None:
    runs, verdict = results.cells[condition, question]
    draw(
        question_line(runs[0].spec.question),
        verdict_line(verdict, results.experiment.wanted(question)),
    )
    run = runs[0]
    if len(runs) > 1:
        names = [
            t("cell.vote", number=n, read=_number(each)) for n, each in enumerate(runs, start=1)
        ]
        run = runs[
            st.radio(
                t("cell.votes"), range(len(runs)), format_func=names.__getitem__, horizontal=True
            )
        ]
    draw(story(cards_of(*run.events)))
    if run.ending != "answered":
        alert("problem" if run.problem else "note", say(run.reason))
    draw_inside(run, 1)
    if run.spec.strategy == "first_step" and any(call.step > 1 for call in run.calls):
        # Releases before 0.2 asked for the probabilities in a second request.
        with st.expander(t("cell.probe")):
            draw_inside(run, 2)
    if st.button(t("cell.to_trace"), icon=":material/open_in_new:"):
        copy = run.changed(id=uuid4().hex)
        store.save_run(visitor().id, copy)
        close_dialog()
        st.switch_page(PAGES["trace"], query_params={"run": copy.id})


def _number(run: Run) -> str:
    number = number_in(run)
    return "?" if number is None else written(number)
