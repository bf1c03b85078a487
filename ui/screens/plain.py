"""Plain or agent: which facts each run found and gave, and what it cost."""

from collections import defaultdict
from dataclasses import replace

from core.course.questions import Fact, Question, questions
from core.experiments.claims.plain_vs_agent import PROMPTED, UNPROMPTED, passages, was_found
from core.experiments.graders.answers import asked_facts
from core.experiments.graders.facts import judge_fact
from core.experiments.results import Cost, Results, cost_of
from core.runs.run import Run
from ui.lesson.predictions import winner
from ui.run.compact import MARKS, what_was_read
from ui.session.visitor import t, visitor
from ui.widgets.charts import labels, table
from ui.widgets.html import Html, tag

# A set's runs are made several at a time, so their seconds cannot be compared.
COSTS = tuple(name for name in Cost._fields if name != "seconds")


def facts_and_costs(results: Results) -> Html:
    (question,) = results.experiment.questions
    names = labels(results.experiment)
    runs = [cell.runs[0] for cell in results.cells.values()]
    facts = [
        (fact.label[visitor().language], *(_fate(fact, questions()[question], run) for run in runs))
        for fact in questions()[question].fact
    ]
    counts = [(t("cost.passages"), *(str(len(passages(run))) for run in runs))]
    is_shared = any(call.shared_its_server for run in runs for call in run.calls)
    costs = [
        (t(f"cost.{name}"), *(_figure(getattr(cost_of(run), name)) for run in runs))
        for name in (COSTS if is_shared else Cost._fields)
    ]
    left = (
        table("", (t("facts.title"), *names), facts) if facts else tag("p", "", t("plain.no_facts"))
    )
    return tag("div", "pair", left, table("", (t("plain.cost"), *names), counts + costs))


def by_kind(results: Results) -> Html:
    """Right answers and model calls for each kind of question, and who came out ahead."""
    kinds = defaultdict(list)
    for question in results.experiment.questions:
        kinds[questions()[question].kind].append(question)
    rows = []
    for kind, chosen in kinds.items():
        part = Results(replace(results.experiment, questions=tuple(chosen)), results.runs)
        scores = part.scores()
        if not all(score.n for score in scores):
            continue
        calls = [part.cost(score.name).calls / score.n for score in scores]
        cells = (
            t("plain.kind_cell", correct=score.correct, n=score.n, calls=_figure(mean))
            for score, mean in zip(scores, calls, strict=True)
        )
        rows.append((t(f"question_kind.{kind}"), *cells, _ahead(part, calls)))
    return table("", (t("plain.kind"), *labels(results.experiment), t("plain.ahead")), rows)


def _ahead(results: Results, calls: list[float]) -> str:
    """Cost decides only between equal counts, and ungraded answers leave the count open."""
    names, happened = labels(results.experiment), winner(results)
    if happened in ("first", "second"):
        return t("plain.better", name=names[happened == "second"])
    if not happened:
        return t("outcome.ungraded")
    is_any_right = any(score.correct for score in results.scores())
    cheaper = names[calls.index(min(calls))]
    return t("plain.cheaper", name=cheaper) if is_any_right else t("plain.neither")


def with_and_without_phrase(results: Results) -> Html:
    columns = []
    for question in (PROMPTED, UNPROMPTED):
        if cell := results.column("react").get(question):
            actions = [event for event in cell.runs[0].events if event.kind == "action"]
            lines = (tag("li", "", tag("code", "", a.tool or ""), " ", a.text) for a in actions)
            mark = f"{MARKS[cell.verdict.outcome]} {what_was_read(cell.verdict)}"
            parts = (
                tag("h2", "", t(f"plain.{question}")),
                tag("p", "", cell.runs[0].spec.question),
                tag(
                    "div",
                    "trail",
                    tag("b", "", t("plain.searches", n=len(actions))),
                    tag("ol", "", *lines),
                ),
                tag("p", f"verdict is-{cell.verdict.outcome}", mark),
            )
            columns.append(tag("section", "side", *parts))
    return tag("div", "pair", *columns)


def _fate(fact: Fact, question: Question, run: Run) -> Html:
    found = was_found(fact, question, run)
    fate = judge_fact(fact, question, run.answer or "", run.spec.language)
    is_asked = fact in asked_facts(question.id)  # A first hop's fact has only to be found.
    outcome, words = {
        "given": ("right", "plain.given") if found else ("broken", "plain.unsourced"),
        "missing": ("wrong", "plain.left_out" if found else "plain.not_found"),
        "misplaced": ("wrong", "standing.misplaced"),
        "unsure": ("ungraded", "standing.unsure"),
        "first_hop": ("right", "standing.found") if found else ("wrong", "plain.not_found"),
    }[fate if is_asked else "first_hop"]
    return tag("span", f"cell is-{outcome}", f"{MARKS[outcome]} {t(words)}")


def _figure(value: float | None) -> str:
    return "\u2013" if value is None else f"{value:,.0f}" if value >= 10 else f"{value:.2g}"
