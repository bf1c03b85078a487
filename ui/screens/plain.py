"""Plain or agent: which facts each run found and gave, and what it cost."""

from collections import defaultdict
from dataclasses import replace

from core.course.questions import Fact, Question
from core.experiments.claims.plain_vs_agent import passages, was_found
from core.experiments.graders.facts import judge_fact
from core.experiments.results import Cost, Results, cost_of
from core.runs.run import Run
from ui.run.compact import MARKS
from ui.session.visitor import t, visitor
from ui.widgets.charts import count_of, labels, table
from ui.widgets.html import Html, tag

PROMPTED, UNPROMPTED = "four_parts", "four_parts_unprompted"
# A set's runs are made several at a time, so their seconds cannot be compared.
COSTS = tuple(name for name in Cost._fields if name != "seconds")


def facts_and_costs(results: Results) -> Html:
    (question,) = map(results.experiment.question, results.experiment.questions)
    names = labels(results.experiment)
    runs = [cell.runs[0] for cell in results.cells.values()]
    facts = [
        (fact.label[visitor().language], *(_fate(fact, question, run) for run in runs))
        for fact in question.fact
    ]
    counts = [(t("cost.passages"), *(str(len(passages(run))) for run in runs))]
    costs = [
        (t(f"cost.{name}"), *(_figure(getattr(cost_of(run), name)) for run in runs))
        for name in COSTS
    ]
    left = (
        table("", (t("facts.title"), *names), facts) if facts else tag("p", "", t("plain.no_facts"))
    )
    return tag("div", "pair", left, table("", (t("plain.cost"), *names), counts + costs))


def by_kind(results: Results) -> Html:
    """Complete answers for each kind of question, and what they cost."""
    whole, kinds = results.experiment, defaultdict(list)
    for question in whole.questions:
        kinds[whole.question(question).kind].append(question)
    rows = []
    for kind, chosen in kinds.items():
        part = Results(replace(whole, questions=tuple(chosen)), results.runs)
        rows.append((t(f"question_kind.{kind}"), *map(count_of, part.scores())))
    calls = (_figure(results.cost(name).calls / len(whole.questions)) for name in whole.conditions)
    counts = table("", (t("plain.counted"), *labels(whole)), [*rows, (t("plain.calls"), *calls)])
    return tag("div", "", counts, _told_or_not(results))


def _told_or_not(results: Results) -> str:
    """The chapter says that the agent splits its question unasked, but the question tells it to."""
    cells = [results.column("react").get(name) for name in (PROMPTED, UNPROMPTED)]
    searches = [sum(e.kind == "action" for e in cell.runs[0].events) for cell in cells if cell]
    if len(searches) < 2:
        return ""
    return tag("p", "aside", t("plain.phrase", told=searches[0], not_told=searches[1]))


def _fate(fact: Fact, question: Question, run: Run) -> Html:
    found = was_found(fact, run)
    fate = judge_fact(fact, question, run.answer or "", run.spec.language)
    is_asked = fact in question.asked_facts  # A first hop's fact has only to be found.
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
