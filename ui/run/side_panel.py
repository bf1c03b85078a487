"""What stands beside the cards: the facts that a run has found."""

from collections import defaultdict
from collections.abc import Sequence

from core.course.questions import Question
from core.experiments.graders.answers import standing
from core.runs.run import Run
from ui.session.visitor import t, visitor
from ui.widgets.html import Html, tag

FACT_MARKS = {"found": "✓", "missing": "○", "unsure": "?"}
FACT_MARKS |= {"left_out": "△", "unsourced": "◇", "misplaced": "✗"}


def checklist(question: Question, columns: Sequence[tuple[str, Run, int]]) -> Html:
    """For each (title, run, events on show): the facts that it has found, and then said rightly."""
    rows, remarks = [], defaultdict(list)
    for fact in question.fact:
        label = fact.label[visitor().language]
        states = [standing(fact, question, run, shown) for _, run, shown in columns]
        cells = (tag("td", s, FACT_MARKS[s], aria_label=t(f"standing.{s}")) for s in states)
        rows.append(tag("tr", "", tag("th", "", label, scope="row"), *cells))
        if states[-1] not in ("found", "missing"):
            remarks[states[-1]].append(label)

    titles = [tag("th", "", title) for title in (t("facts.title"), *(c[0] for c in columns))]
    table = tag("table", "facts", tag("thead", "", tag("tr", "", *titles)), tag("tbody", "", *rows))
    lines = (
        tag(
            "div",
            "aside" if state == "unsure" else "miss",
            f"{FACT_MARKS[state]} {t(f'standing.{state}')}: {', '.join(labels)}",
        )
        for state, labels in remarks.items()
    )
    return tag("div", "", table, *lines)
