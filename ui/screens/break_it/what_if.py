"""Break it: recorded forks, in which the search's result was swapped for a bad one."""

from core.experiments.claims import what_if
from ui.lesson.outline import question_line
from ui.lesson.side_by_side import SideBySide
from ui.session.visitor import t, visitor
from ui.widgets.fields import either
from ui.widgets.html import draw, tag


def swap_the_observation() -> None:
    name = either(t("what_if.choose"), "what-if", {n: t(f"what_if.{n}") for n in what_if.FORKS})
    pair = what_if.forks(visitor().language, [name])
    draw(tag("p", "", t(f"what_if.about_{name}")), question_line(pair.wording(pair.questions[0])))
    SideBySide(pair).draw()
    draw(tag("p", "aside", t("what_if.your_own")))
