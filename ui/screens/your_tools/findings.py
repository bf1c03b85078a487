"""A bench's results: the scores, what an edit changed, the confusion matrix and the misses."""

import streamlit as st

from core.experiments.bench import report
from core.experiments.bench.design import AFTER, Bench
from core.experiments.bench.tool_list import NO_TOOL
from core.experiments.results import Results
from ui.session.visitor import t, visitor
from ui.widgets.charts import bar, table
from ui.widgets.html import Html, alert, draw, tag

MAX_SHOWN = 20  # misses, and questions that changed
MAX_MATRIX_ROWS = 15


def draw_scores(bench: Bench, results: Results) -> None:
    draw(tag("div", "pair", *(_score(bench, results, name) for name in bench.conditions)))
    if errors := sum(score.errors for score in results.scores()):
        alert("problem", t("batch.errors", errors=errors))
    if AFTER in bench.conditions and (edit := report.change(results)).n:
        changed = [_changed("broke", "is-wrong", each) for each in edit.broke[:MAX_SHOWN]]
        changed += [_changed("fixed", "is-right", each) for each in edit.fixed[:MAX_SHOWN]]
        draw(tag("p", "", edit.say(visitor().language)), tag("ul", "changes", *changed))


def draw_misses(bench: Bench, results: Results, condition: str) -> None:
    misses = report.misses(results, condition)
    parts = [_miss(bench, condition, miss) for miss in misses[:MAX_SHOWN]]
    if len(misses) > MAX_SHOWN:
        parts.append(tag("p", "aside", t("your_tools.more_misses", count=len(misses) - MAX_SHOWN)))
    if not (misses or _is_finished(bench, results, condition)):
        return
    title = t("your_tools.misses", count=len(misses)) if misses else t("your_tools.no_misses")
    box = [tag("div", "bench-misses", *parts, tabindex="0")] if parts else []
    draw(tag("h2", "over", title), *box)


def matrix(bench: Bench, results: Results, condition: str) -> Html:
    """With many tools, only those that were confused most."""
    counts = report.confusion(results, condition)

    def is_right(row: str, column: str) -> bool:
        return column in row.split("|")

    worst = sorted(
        counts, key=lambda row: -sum(n for c, n in counts[row].items() if not is_right(row, c))
    )
    wanted = worst[:MAX_MATRIX_ROWS]
    used = [name for row in wanted for name in (*row.split("|"), *counts[row])]
    listed = [*(tool.name for tool in bench.version(condition).tools), NO_TOOL]
    columns = [name for name in dict.fromkeys([*listed, *used]) if name in used]

    def cell(row: str, column: str) -> str:
        outcome = "is-right" if is_right(row, column) else "is-wrong"
        count = counts[row][column]
        return tag("span", f"cell {outcome}", str(count)) if count else ""

    rows = [
        (_named(row), *(cell(row, column) for column in columns))
        for row in sorted(wanted, key=lambda row: columns.index(row.partition("|")[0]))
    ]
    parts = [table("grid confusion", (t("your_tools.axes"), *map(_named, columns)), rows)]
    if len(counts) > len(wanted):
        parts.append(tag("p", "aside", t("your_tools.worst_only", count=len(wanted))))
    return tag("div", "", tag("h2", "over", t("your_tools.confusion")), *parts)


def offer_every_pick(bench: Bench, results: Results) -> None:
    fold = st.expander(t("your_tools.all_questions"), key="bench-picks", on_change="rerun")
    if not fold.open:
        return
    rows = [
        (case.question, _named(case.tool), *(_picks(results, c, n) for c in bench.conditions))
        for n, case in zip(bench.questions, bench.cases, strict=True)
    ]
    titles = [_title(bench, name) or t("your_tools.chosen") for name in bench.conditions]
    every = table("", (t("your_tools.question"), t("your_tools.wanted"), *titles), rows)
    with fold:
        draw(tag("div", "data", every))
        st.download_button(t("set.csv"), results.to_csv, "bench.csv", "text/csv", on_click="ignore")


def _is_finished(bench: Bench, results: Results, condition: str) -> bool:
    return results.score(condition).n == len(bench.questions)


def _score(bench: Bench, results: Results, condition: str) -> Html:
    score = results.score(condition)
    if not _is_finished(bench, results, condition):
        so_far = t("your_tools.so_far", n=score.n, total=len(bench.questions))
        parts = tag("p", "score", t("your_tools.not_finished")), tag("p", "aside", so_far)
        return tag("div", "setup", tag("b", "", _title(bench, condition)), *parts)
    interval = t("your_tools.interval", low=f"{score.low:.0%}", high=f"{score.high:.0%}")
    tokens = t("your_tools.tokens", tokens=f"{report.tool_tokens(results, condition):,}")
    return tag(
        "div",
        "setup",
        tag("b", "", _title(bench, condition)),
        tag("p", "score", t("your_tools.right", correct=score.correct, n=score.n)),
        bar(score.correct / score.n, "is-right"),
        tag("p", "aside", f"{interval}. {tokens}"),
    )


def _changed(kind: str, outcome: str, question: str) -> Html:
    return tag("li", "", tag("b", f"verdict {outcome}", t(f"your_tools.{kind}")), " ", question)


def _title(bench: Bench, condition: str) -> str:
    return bench.label(condition, visitor().language) if len(bench.conditions) > 1 else ""


def _miss(bench: Bench, condition: str, miss: report.Miss) -> Html:
    def box(name: str) -> Html:
        if name in miss.allowed:
            role, outcome = "wanted", "is-right"
        else:
            only = "only_given" if miss.chosen[0] == name else "only_reversed"
            role, outcome = "chosen" if miss.chosen.count(name) == 2 else only, "is-wrong"
        heading = tag("p", f"verdict {outcome}", f"{t(f'your_tools.{role}')}: {_named(name)}")
        description = report.description_of(name, bench, condition, visitor().language)
        return tag("div", "setup", heading, tag("p", "", description))

    line = report.arguments_line(miss, visitor().language)
    given = [tag("div", "aside", line)] if miss.wanted_arguments else []
    return tag(
        "div",
        "bench-miss",
        tag("p", "", miss.question),
        *given,
        tag("div", "pair", *map(box, miss.confused)),
    )


def _picks(results: Results, condition: str, question: str) -> Html:
    cell = results.cells.get((condition, question))
    if not cell or cell.verdict.outcome == "error":
        return tag("span", "")
    picks = " / ".join(map(_named, dict.fromkeys(report.picks(results, condition, question))))
    mark = "✓" if cell.verdict.outcome == "right" else "✗"
    return tag("span", f"cell is-{cell.verdict.outcome}", f"{mark} {picks}")


def _named(name: str | None) -> str:
    return report.pick_label(name, visitor().language)
