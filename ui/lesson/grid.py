"""The grid of questions by conditions, in which each cell opens its run."""

from pathlib import Path

import streamlit as st

from core.experiments.results import Results
from ui.lesson.run_dialog import open_cell
from ui.run.compact import MARKS, reading_label, what_was_read
from ui.session.visitor import t
from ui.widgets.charts import labels, table
from ui.widgets.html import Html, tag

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
