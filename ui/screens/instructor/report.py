"""Instructor: what the class learnt, and what it handed in."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.classroom.report import Asked, Report, class_report
from core.classroom.room import Room
from core.classroom.student_work import HandedIn
from core.experiments.claims.break_it import SWITCHES
from ui.lesson.predictions import guess_label, prediction, prediction_name
from ui.lesson.tally import tally_table
from ui.run.compact import tool_lines
from ui.screens.break_it.switches import harms_in, switch_opening, worst_of
from ui.screens.instructor.in_class import room_or_advice, run_handed_in
from ui.session.visitor import t, visitor
from ui.shell.navigation import PAGES
from ui.widgets.charts import bar, table
from ui.widgets.fields import either
from ui.widgets.html import draw, tag

MOST_HANDED_IN = 10  # on one page


def what_the_class_learnt() -> None:
    if not (room := room_or_advice()):
        return
    _mark_the_rest(room)
    report = class_report(room.work, visitor().language, guess_label)
    with st.container(horizontal=True, vertical_alignment="center"):
        draw(tag("p", "", t("report.about", count=report.students)))
        st.button(t("instructor.refresh"), icon=":material/refresh:")
        st.download_button(
            t("report.download"),
            report.to_csv(),
            "class-report.csv",
            "text/csv",
            icon=":material/download:",
        )
    parts: dict[str, Callable[[Report], None]] = {
        "missed": _most_missed,
        "answers": _first_answers,
        "reach": _how_far,
        "handed_in": partial(_handed_in, room),
    }
    names = {name: t(f"report.{name}") for name in parts}
    with st.container(key="by-mouse-report"):  # No key leads to what students handed in.
        part = either(t("report.part"), "report-part", names, labelled=False)
    parts[part](report)


def _mark_the_rest(room: Room) -> None:
    """Predictions that were made before their runs were recorded, by the result on show here."""
    for question, answers in room.work.answers().items():
        unmarked = [student for student, answer in answers.items() if answer.is_right is None]
        if not unmarked:
            continue
        right = ""
        if question.fault in SWITCHES:
            right = worst_of(harms_in(switch_opening(question.fault).results))
        elif question.name == prediction_name(question.lesson):
            right = prediction(question.lesson).happened
        for student in unmarked if right else ():
            room.work.mark(student, question, right)


def _most_missed(report: Report) -> None:
    for asked in report.most_missed:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            count = t("report.missed_by", missed=asked.missed, marked=asked.marked)
            draw(tag("p", "", tag("b", "", count), " ", asked.wording))
            _link(asked)
    if not report.most_missed:
        draw(tag("p", "aside", t("report.none_missed")))


def _first_answers(report: Report) -> None:
    for asked in report.asked:
        with st.container(border=True, gap="xxsmall"):
            _link(asked)
            draw(tally_table(asked, marks_right=True))
    if not report.asked:
        draw(tag("p", "aside", t("report.no_answers")))


def _how_far(report: Report) -> None:
    rows = [
        (t(f"page.{page}"), bar(finished / (report.students or 1)), str(finished), str(opened))
        for page, opened, finished in report.reach
    ]
    draw(table("bars", (t("report.lesson"), "", t("report.finished"), t("report.opened")), rows))


def _handed_in(room: Room, report: Report) -> None:
    """Questions come in the order of their words, since that of handing in could give one away."""
    asked = sorted(work.question for work in room.work.handed_in().values() if work.question)
    works = [(HandedIn(question), "") for question in asked] + [
        (HandedIn(tools=tools), t("report.score", **score._asdict()) if score else "")
        for tools, score in report.descriptions
    ]
    draw(tag("p", "aside", t("instructor.handed_in", count=len(works))))
    first = 1
    if len(works) > MOST_HANDED_IN:
        first = st.number_input(t("instructor.from"), 1, len(works), step=MOST_HANDED_IN)
    for number, (work, score) in list(enumerate(works))[first - 1 :][:MOST_HANDED_IN]:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            draw(tag("b", "", score), tag("p", "body", work.question or tool_lines(work.tools)))
            # A student may replace their work between this drawing and the click.
            if st.button(t("instructor.run"), f"handed-{number}-{hash(work)}"):
                run_handed_in(work)


def _link(asked: Asked) -> None:
    page, screen = asked.place
    question = {"question": asked.question.name} if asked.question.kind == "quiz" else {}
    st.page_link(
        PAGES[page],
        label=f"{t(f'page.{page}')} · {t(f'report.{asked.question.kind}')}",
        icon=":material/open_in_new:",
        query_params={"screen": screen, **question},
    )
