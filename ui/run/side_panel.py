"""What stands beside the cards: where the run is, what it has found, and why it acts so."""

from collections.abc import Sequence

from core.course.questions import Question
from core.runs.events import Event
from core.runs.run import Run
from ui.run.frame import Frame
from ui.session.visitor import t, visitor
from ui.widgets.html import Html, tag


def loop_diagram(node: str | None) -> Html:
    def box(kind: str) -> Html:
        here = "step" if kind == node else ""
        return tag("div", f"node icon {kind}", t(f"loop.{kind}"), aria_current=here)

    def arrow(sign: str) -> Html:
        return tag("div", "arrow", sign, aria_hidden="true")

    rows = (
        (box("thought"), arrow("→"), box("action")),
        (arrow("↓"), arrow("↖\ufe0e"), arrow("↓")),
        (box("answer"), arrow(""), box("observation")),
    )
    cells = [cell for row in rows for cell in row]
    return tag("div", "loop", *cells, role="group", aria_label=t("loop.title"))


def checklist(question: Question, columns: Sequence[tuple[str, Run, int]]) -> Html:
    """For each (title, run, events on show): which of the needed facts its searches have found."""
    rows, missed = [], []
    for fact in question.fact:
        label, cells = fact.label[visitor().language], []
        for _, run, shown in columns:
            found = any(fact.is_found_by(e, run.spec.language) for e in run.events[:shown])
            state = "found" if found else "missing"
            cells.append(tag("td", state, "✓" if found else "○", aria_label=t(f"facts.{state}")))
        rows.append(tag("tr", "", tag("th", "", label, scope="row"), *cells))
        _, run, shown = columns[-1]
        if shown == len(run.events) and not fact.is_in(run.answer or "", run.spec.language):
            missed.append(label)

    titles = [tag("th", "", title) for title in (t("facts.title"), *(c[0] for c in columns))]
    table = tag("table", "facts", tag("thead", "", tag("tr", "", *titles)), tag("tbody", "", *rows))
    miss = tag("div", "miss", t("facts.left_out", facts=", ".join(missed))) if missed else ""
    return tag("div", "", table, miss)


def narration(run: Run, frame: Frame, shown: Sequence[Event], question: Question | None) -> str:
    """One plain sentence on the latest card. It is true of any run, whoever recorded it."""
    if not frame.cards:
        return t("narration.begin")
    card = frame.cards[-1]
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


def trail(shown: Sequence[Event]) -> Html:
    """The Actions so far, a line each."""
    actions = [
        tag("li", "", tag("code", "", event.tool or ""), " ", event.text)
        for event in shown
        if event.kind == "action"
    ]
    title = tag("b", "", t("trace.trail")) if actions else ""
    return tag("div", "trail", title, tag("ol", "", *actions))
