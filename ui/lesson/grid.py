"""The grid of questions by conditions, in which each cell opens its run."""

from functools import partial
from pathlib import Path
from uuid import uuid4

import streamlit as st

from core.experiments.claims.cot import number_in
from core.experiments.graders.numbers import written
from core.experiments.results import Results
from core.runs.cards import cards_of
from core.runs.run import Run
from core.visitors import store
from ui.lesson.outline import question_line
from ui.run.compact import MARKS, reading_label, story, verdict_line, what_was_read
from ui.run.inside_step import draw_inside
from ui.session.visitor import say, t, visitor
from ui.shell.navigation import PAGES
from ui.widgets.charts import labels, table
from ui.widgets.dialogs import close_dialog, open_dialog
from ui.widgets.html import Html, alert, draw, tag

# One component for the whole grid: a Streamlit button for each of 160 cells would be slow to draw.
SCRIPT = Path(__file__).with_name("grid.js").read_text(encoding="utf-8")


def draw_grid(results: Results, key: str) -> None:
    experiment = results.experiment
    names = labels(experiment)
    roomy = len(names) <= 8
    rows = [
        (
            experiment.wording(question),
            reading_label(experiment.wanted(question)),
            *(_cell(results, condition, question, roomy) for condition in experiment.conditions),
        )
        for question in experiment.questions
    ]
    markup = table("grid", (t("grid.question"), t("grid.wanted"), *names), rows)
    draw_clickable(results, markup, f"grid-{key}")


def draw_marks(results: Results, condition: str, key: str) -> None:
    """One condition in a line: a mark for each question, which opens its run."""
    marks = (cell_button(results, condition, name, "") for name in results.column(condition))
    draw_clickable(results, tag("div", "marks", *marks), f"marks-{key}")


def draw_clickable(results: Results, markup: Html, key: str) -> None:
    """Draw markup that has `cell_button`s in it."""

    def clicked() -> None:
        condition, _, question = str(st.session_state[key].get("cell")).partition(" ")
        open_cell(results, condition, question)

    component = st.components.v2.component("grid", js=SCRIPT, isolate_styles=False)
    component(key=key, data={"markup": str(tag("div", "lab", markup))}, on_cell_change=clicked)


def cell_button(results: Results, condition: str, question: str, words: str) -> Html:
    verdict = results.cells[condition, question].verdict
    return tag(
        "button",
        f"cell is-{verdict.outcome}",
        f"{MARKS[verdict.outcome]} {words}",
        data_cell=f"{condition} {question}",
        aria_label=t(
            "grid.open", outcome=t(f"outcome.{verdict.outcome}"), read=what_was_read(verdict)
        ),
    )


def _cell(results: Results, condition: str, question: str, roomy: bool) -> str:
    cell = results.cells.get((condition, question))
    words = what_was_read(cell.verdict) if cell and roomy else ""
    return cell_button(results, condition, question, words) if cell else ""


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
