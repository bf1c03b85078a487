"""Temperature: the question of where it starts to break, and the recorded set's answer."""

from core.experiments.claims import temperature
from core.experiments.claims.temperature import CONDITIONS, NEVER
from core.experiments.design import Experiment
from core.experiments.results import Results
from ui.lesson.opening import how_the_guess_fared
from ui.lesson.predictions import BREAKING_POINT, choices_of, opening_of_lesson
from ui.session.visitor import t
from ui.widgets.html import draw, tag

EXPLAINED = {"cold": 0, "usual": 1, "hot": 2}


def draw_the_scale() -> None:
    stops = (
        tag(
            "div",
            "setup",
            tag("b", "", t("condition.temperature", value=value)),
            tag("p", "", t(f"temperature.{name}")),
        )
        for name, value in EXPLAINED.items()
    )
    whole = opening_of_lesson("temperature").results.experiment
    draw(tag("div", "pair setups three", *stops), tag("p", "", the_rule(whole)))


def the_rule(whole: Experiment) -> str:
    return t("temperature.rule", n=temperature.loss_that_breaks(len(whole.questions)))


def the_answer(results: Results) -> list[str]:
    """How the learner's guess fared, and one line on the title's question."""
    if not (point := temperature.breaking_point(results)):
        return []
    conditions = results.experiment.conditions
    at = len(conditions) if point == NEVER else conditions.index(point)
    before, after = (results.score(conditions[min(n, len(conditions) - 1)]) for n in (at - 1, at))
    kind = "never" if point == NEVER else "later" if at > 1 else "at_once"
    line = t(
        f"temperature.{kind}",
        n=before.n,
        safe=CONDITIONS[before.name].change,
        before=before.correct,
        unsafe=CONDITIONS[after.name].change,
        after=after.correct,
    )
    return [*how_the_guess_fared(BREAKING_POINT, point, choices_of(BREAKING_POINT)), line]
