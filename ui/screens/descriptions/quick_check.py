"""Tool descriptions: what can be said of the learner's text at once, with no model."""

from collections.abc import Callable, Sequence

from core.base.texts import Language
from core.experiments.claims import descriptions
from core.experiments.claims.descriptions import CLAUSES, builder_condition
from core.experiments.description_check import overlaps, parts_of
from core.experiments.design import Experiment
from core.experiments.results import Results
from core.runs.spec import ToolSpec
from ui.lesson.recorded_sets import results_on_show
from ui.session.visitor import t, visitor
from ui.widgets.charts import table
from ui.widgets.html import Html, tag


def quick_check(tools: Sequence[ToolSpec]) -> Html:
    built = _recorded("builder", descriptions.builder)
    found = [parts_of(tool.description) for tool in tools]
    rows = [
        (t(f"clause.{part}"), *(_mark(part in parts) for parts in found), _left_out(built, part))
        for part in CLAUSES
    ]
    titles = (t("quick.part"), *(tool.name for tool in tools), t("quick.without"))
    about = t("quick.not_recorded")
    if built:
        about = t("quick.recorded", model=built.models, blank=_score(built, builder_condition(())))
    return tag(
        "section",
        "quick-check",
        tag("h2", "over", t("quick.title")),
        *_overlaps(tools),
        table("", titles, rows),
        tag("p", "aside", about),
        aria_live="polite",
    )


def _recorded(name: str, make: Callable[[Language], Experiment]) -> Results | None:
    """An instructor's own course may have no such experiment."""
    results = results_on_show(make(visitor().language)) if descriptions.offers(name) else None
    return results if results and results.is_whole else None


def _left_out(built: Results | None, part: str) -> str:
    """The recorded score with all the parts, and with all but this one."""
    if not built:
        return "\u2013"
    whole, without = (built.score(builder_condition(set(CLAUSES) - {out})) for out in ("", part))
    change = t("quick.change", whole=whole.correct, without=without.correct, n=whole.n)
    return t("quick.loss" if without.correct < whole.correct else "quick.no_loss", change=change)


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
    if not (results := _recorded("overlap", descriptions.overlap)):
        return ""
    overlapping, distinct = (_score(results, name) for name in results.experiment.conditions)
    return t("quick.overlap_score", overlapping=overlapping, distinct=distinct)


def _mark(is_there: bool) -> Html:
    return tag(
        "span", "" if is_there else "missing", t("quick.there" if is_there else "quick.gone")
    )


def _score(results: Results, condition: str) -> str:
    score = results.score(condition)
    return f"{score.correct} / {score.n}"
