"""Instructor: what the class learnt."""

import streamlit as st

from core.classroom.report import Asked, Report, class_report
from ui.lesson.predictions import guess_label
from ui.lesson.tally import tally_table
from ui.lesson.tool_choice import tool_lines
from ui.screens.instructor.in_class import room_or_advice
from ui.session.visitor import t, visitor
from ui.shell.navigation import PAGES
from ui.widgets.charts import bar, table
from ui.widgets.html import draw, tag


def what_the_class_learnt() -> None:
    if not (room := room_or_advice()):
        return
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
    parts = {
        "missed": _most_missed,
        "answers": _first_answers,
        "reach": _how_far,
        "descriptions": _descriptions,
    }
    tabs = st.tabs([t(f"report.{name}") for name in parts])
    for tab, draw_part in zip(tabs, parts.values(), strict=True):
        with tab:
            draw_part(report)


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


def _descriptions(report: Report) -> None:
    for tools, score in report.descriptions:
        scored = t("report.score", **score._asdict()) if score else t("report.not_scored")
        draw(tag("div", "setup", tag("b", "", scored), tag("p", "body", tool_lines(tools))))
    if not report.descriptions:
        draw(tag("p", "aside", t("report.no_descriptions")))


def _link(asked: Asked) -> None:
    page, screen = asked.place
    question = {"question": asked.question.name} if asked.question.kind == "quiz" else {}
    st.page_link(
        PAGES[page],
        label=f"{t(f'page.{page}')} · {t(f'report.{asked.question.kind}')}",
        icon=":material/open_in_new:",
        query_params={"screen": screen, **question},
    )
