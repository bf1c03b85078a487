"""Bar charts as HTML tables: they draw in a millisecond, and a screen reader can read them."""

from collections.abc import Sequence

from core.experiments.design import Experiment
from core.experiments.results import Results, Score
from ui.session.visitor import t, visitor
from ui.widgets.html import Html, tag


def table(classes: str, titles: Sequence[str], rows: Sequence[Sequence[str]]) -> Html:
    """Each row's first entry is its heading."""
    headings = (tag("th", "", title, scope="col") if title else tag("td", "") for title in titles)
    head = tag("thead", "", tag("tr", "", *headings))
    lines = (
        tag("tr", "", tag("th", "", first, scope="row"), *(tag("td", "", cell) for cell in rest))
        for first, *rest in rows
    )
    figures = tag("table", f"figures {classes}", head if titles else "", tag("tbody", "", *lines))
    return tag("div", "scrolls", figures, tabindex="0")


def percent(share: float) -> str:
    """Never a round 0% or 100% for something that is not impossible or certain."""
    if share in (0, 1):
        return f"{share:.0%}"
    return "<0.1%" if share < 0.001 else ">99.9%" if share > 0.999 else f"{share:.1%}"


def bar(share: float, classes: str = "") -> Html:
    return tag("div", "track", _segment(classes, share), aria_hidden="true")


def labels(experiment: Experiment, *only: str) -> list[str]:
    """Its conditions' names, less a remark in brackets that all of them end with."""
    names = [experiment.label(each, visitor().language) for each in only or experiment.conditions]
    remarks = {name.partition(" (")[2] for name in names}
    return [name.partition(" (")[0] for name in names] if len(remarks) == 1 else names


def count_chart(results: Results, counted: str) -> Html:
    """For beginners: a bar and a count for each condition, with no interval."""
    rows = [
        (name, bar(score.correct / score.n, "is-right"), count_of(score))
        for name, score in zip(labels(results.experiment), results.scores(), strict=True)
    ]
    return table("bars counts", ("", counted, ""), rows)


def count_of(score: Score) -> str:
    ungraded = f" ({t('outcome.ungraded')} {score.ungraded})" if score.ungraded else ""
    return f"{score.correct} / {score.n}{ungraded}"


def score_chart(results: Results, costs: Sequence[str] = ()) -> Html:
    """`costs` are fields of Cost, shown for each question on average."""
    rows, shown = [], ["right", "wrong", "broken"]
    if any(score.ungraded for score in results.scores()):
        shown.append("ungraded")
    for score in results.scores():
        counts = (_counts(score)[name] for name in shown)
        spent = results.cost(score.name)._asdict()
        means = (f"{spent[c] / score.n:,.1f}" if score.n and spent[c] else "\u2013" for c in costs)
        interval = f"{score.low:.0%}\u2013{score.high:.0%}" if score.n else ""
        name = results.experiment.label(score.name, visitor().language)
        rows.append((name, _stacked(score), interval, *map(str, counts), *means))
    outcomes = [tag("span", f"key is-{name}", t(f"outcome.{name}")) for name in shown]
    titles = (t("chart.condition"), t("chart.share"), t("chart.interval"), *outcomes)
    return table("bars scores", (*titles, *(t(f"cost.{name}") for name in costs)), rows)


def _counts(score: Score) -> dict[str, int]:
    others = {"broken": score.broken, "ungraded": score.ungraded}
    return {
        "right": score.correct,
        "wrong": score.n - score.correct - sum(others.values()),
        **others,
    }


def _stacked(score: Score) -> Html:
    if not score.n:
        return tag("div", "track")
    parts = _counts(score).items()
    place = f"left:{score.low:.1%};width:{score.high - score.low:.1%}"
    segments = [_segment(f"is-{name}", count / score.n) for name, count in parts]
    return tag("div", "track", *segments, tag("div", "whisker", style=place), aria_hidden="true")


def _segment(classes: str, share: float) -> Html:
    return tag("div", f"fill {classes}", style=f"width:{share:.1%}")
