"""What stands beside the cards: what the run has found, and why it acts so."""

from collections import defaultdict
from collections.abc import Sequence

from core.base.texts import catalogue
from core.course.questions import Question
from core.experiments.graders.answers import standing
from core.runs.events import Event
from core.runs.run import Run
from ui.run.frame import Frame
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


def narration(run: Run, frame: Frame, shown: Sequence[Event], question: Question | None) -> str:
    """One plain sentence on the latest card: true of any run, or else a known fault of this one."""
    if not frame.cards:
        return t("narration.begin")
    card = frame.cards[-1]
    if card.kind == "answer" and f"answer_fault.{run.id}" in catalogue(visitor().language):
        return t(f"answer_fault.{run.id}")
    if card.author == "learner":
        return t("narration.learner")
    if run.spec.strategy == "plain" and card.kind in ("input", "observation", "answer"):
        return t(f"narration.plain_{card.kind}")
    if run.spec.strategy == "solve" and card.kind == "answer":
        return t("narration.solve")
    if run.spec.strategy == "tool-calling" and card.kind in ("action", "input"):
        return t("narration.call_by_code" if card.author == "code" else "narration.call")
    if card.kind == "observation" and not any(tool.searches for tool in run.spec.tools):
        return t("narration.result")
    if card.kind == "thought":
        return t("narration.first_thought" if frame.step == 1 else "narration.later_thought")
    if card.kind in ("action", "input"):
        return t("narration.action")
    if card.kind == "observation" and question:
        found = sum(any(f.is_found_by(e, run.spec.language) for e in shown) for f in question.fact)
        key = "all_found" if found == len(question.fact) else "some_found"
        return t(f"narration.{key}", found=found, needed=len(question.fact))
    return t(f"narration.{card.kind}")
