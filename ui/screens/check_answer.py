"""Check the answer: the plain check by itself, and how often each check is wrong."""

import re

import streamlit as st

from core.agent.answer_checks import unsupported
from core.experiments.claims import checks
from core.experiments.claims.checks import FLAGGED, PASSED
from ui.lesson.measured import measured_on
from ui.lesson.question_set import folded_set, summary_of
from ui.session.visitor import t, visitor
from ui.widgets.charts import table
from ui.widgets.fields import text_field
from ui.widgets.html import Html, alert, draw, tag

EXAMPLE = "returns_number"


def try_the_plain_check() -> None:
    *observations, example = (line.text for line in checks.lines_of(EXAMPLE, visitor().language))
    draw(tag("p", "", t("check_answer.plain")))
    known, written = st.columns(2, gap="medium")
    with known:
        evidence = text_field(
            t("check_answer.evidence"), "evidence", "\n".join(observations), lines=6
        )
    with written.container(gap="xsmall"):
        answer = text_field(t("check_answer.answer"), "checked-answer", example, lines=3)
        marked = unsupported(answer, [evidence])
        draw(_with_marks(answer, marked))
        if marked:
            alert("problem", t("notice.unsupported", marked=", ".join(marked)))
        else:
            alert("note", t("notice.supported"))  # Passing it does not make an answer right.


def check_the_checks() -> None:
    language = visitor().language
    whole = checks.whole_set(language)
    draw(tag("p", "", t("check_answer.measured")))
    if results := summary_of(whole):
        rows = []
        for checker in whole.conditions:
            counts = (checks.slips(results, checker, wanted) for wanted in (FLAGGED, PASSED))
            rows.append(
                (
                    whole.label(checker, language),
                    *(t("check_answer.of", n=n, of=of) for n, of in counts),
                )
            )
        titles = (
            t("check_answer.check_name"),
            t("check_answer.misses"),
            t("check_answer.false_alarms"),
        )
        draw(table("slips", titles, rows), measured_on(results))
    folded_set(whole, "checks")


def _with_marks(answer: str, marked: list[str]) -> Html:
    pattern = "|".join(rf"(?<![0-9A-Za-z]){re.escape(word)}(?![0-9])" for word in marked)
    parts = re.split(f"({pattern})", answer) if marked else [answer]
    return tag("p", "lead", *(tag("mark", "", p) if n % 2 else p for n, p in enumerate(parts)))
