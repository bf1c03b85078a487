"""Check the answer: the plain check by itself, and how often each check is wrong."""

import streamlit as st

from core.agent.answer_checks import unsupported
from core.experiments.claims import checks
from core.experiments.claims.checks import FLAGGED, PASSED
from core.experiments.results import Results
from ui.run.answer_sources import with_marks
from ui.session.visitor import t, visitor
from ui.widgets.charts import labels, table
from ui.widgets.fields import text_field
from ui.widgets.html import Html, alert, draw, tag


def try_the_plain_check() -> None:
    *observations, example = _caught_by_the_plain_check()
    draw(tag("p", "", t("check_answer.plain")))
    known, written = st.columns(2, gap="medium")
    with known:
        evidence = text_field(
            t("check_answer.evidence"), "evidence", "\n".join(observations), lines=6
        )
    with written.container(gap="xsmall"):
        answer = text_field(t("check_answer.answer"), "checked-answer", example, lines=3)
        marked = unsupported(answer, [evidence])
        draw(tag("p", "lead", *with_marks(answer, marked)))
        if marked:
            alert("problem", t("notice.unsupported", marked=", ".join(marked)))
        else:
            alert("note", t("notice.supported"))  # Passing it does not make an answer right.


def slips_of_each_check(results: Results) -> Html:
    rows = []
    for checker, name in zip(
        results.experiment.conditions, labels(results.experiment), strict=True
    ):
        counts = (checks.slips(results, checker, wanted) for wanted in (FLAGGED, PASSED))
        rows.append((name, *(f"{n} / {of}" for n, of in counts)))
    titles = ("", t("check_answer.misses"), t("check_answer.false_alarms"))
    return tag(
        "div", "", table("slips", titles, rows), tag("p", "aside", t("check_answer.measured"))
    )


def _caught_by_the_plain_check() -> list[str]:
    """The Observations and the answer of the first faulty case in which it marks something."""
    language = visitor().language
    whole = checks.whole_set(language)
    faulty = (name for name in whole.questions if whole.wanted(name) == FLAGGED)
    cases = ([line.text for line in checks.lines_of(name, language)] for name in faulty)
    return next(case for case in cases if unsupported(case[-1], case[:-1]))
