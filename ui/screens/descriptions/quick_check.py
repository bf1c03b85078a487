"""Tool descriptions: what can be said of the learner's text at once, with no model."""

from collections.abc import Sequence

from core.experiments.claims import descriptions
from core.experiments.claims.descriptions import CLAUSES, builder_condition
from core.experiments.description_check import overlaps, parts_of
from core.experiments.results import Results
from core.runs.spec import ToolSpec
from ui.lesson.recorded_sets import results_on_show
from ui.session.visitor import t, visitor
from ui.widgets.charts import table
from ui.widgets.html import Html, tag


def quick_check(tools: Sequence[ToolSpec]) -> Html:
    built = results_on_show(descriptions.builder(visitor().language))
    found = [parts_of(tool.description) for tool in tools]
    rows = [
        (
            t(f"clause.{part}"),
            *(_mark(part in parts) for parts in found),
            _score(built, builder_condition(set(CLAUSES) - {part})),
            _score(built, builder_condition([part])),
        )
        for part in CLAUSES
    ]
    titles = (t("quick.part"), *(tool.name for tool in tools), t("quick.without"), t("quick.alone"))
    whole, blank = (_score(built, builder_condition(parts)) for parts in (CLAUSES, ()))
    about = t("quick.recorded", model=built.models, whole=whole, blank=blank)
    return tag(
        "section",
        "quick-check",
        tag("h2", "over", t("quick.title")),
        *_overlaps(tools),
        table("", titles, rows),
        tag("p", "aside", about if built.cells else t("quick.not_recorded")),
        aria_live="polite",
    )


def _overlaps(tools: Sequence[ToolSpec]) -> list[Html]:
    lines = []
    for first, second, words, is_heavy in overlaps([tool.description for tool in tools]):
        kind = ("heavy" if words else "empty") if is_heavy else "light" if words else "apart"
        names = {"first": tools[first].name, "second": tools[second].name}
        sentence = t(f"quick.{kind}", words=", ".join(words[:8]), **names)
        cost = _cost_of_overlap() if kind == "heavy" else ""
        lines.append(tag("p", "miss" if is_heavy else "", sentence, " ", cost))
    return lines


def _cost_of_overlap() -> str:
    results = results_on_show(descriptions.overlap(visitor().language))
    overlapping, distinct = (_score(results, name) for name in results.experiment.conditions)
    return t("quick.overlap_score", overlapping=overlapping, distinct=distinct) * results.is_whole


def _mark(is_there: bool) -> Html:
    return tag(
        "span", "" if is_there else "missing", t("quick.there" if is_there else "quick.gone")
    )


def _score(results: Results, condition: str) -> str:
    score = results.score(condition)
    return f"{score.correct} / {score.n}" if score.n else "\u2013"
