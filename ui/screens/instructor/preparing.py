"""Instructor: the check before class, the teaching plans, and recording with one's own model."""

from functools import partial
from pathlib import Path

import streamlit as st

from core.base.messages import Progress
from core.base.pinned_models import downloads
from core.classroom import setup_check
from core.course.current import course
from core.course.curriculum import lessons, plans, route
from core.course.recordings import own_recordings
from core.experiments import recorder
from core.experiments.catalogue import recorded_for, with_recordings
from core.experiments.design import Experiment
from core.models.settings import Settings
from ui.screens.instructor.chores import chore_button, draw_findings, follow_chore
from ui.session.visitor import t, visitor
from ui.shell.navigation import go_to
from ui.shell.projector import begin_plan, hide_results
from ui.shell.sidebar import current_settings
from ui.widgets.fields import one_of, switch
from ui.widgets.html import alert, draw, tag


def before_class() -> None:
    if switch(t("screen.record"), "record-own"):
        _offer_recording()
    else:
        _offer_check()
    _offer_plans()


def _offer_check() -> None:
    settings = current_settings()
    draw(tag("p", "", t("instructor.about_check")))
    with st.container(horizontal=True, gap="xsmall"):
        chore_button(t("instructor.check"), lambda _: list(setup_check.examine(settings, course())))
        chore_button(t("instructor.prepare"), lambda progress: _prepare(settings, progress))
    draw_findings()


def _offer_plans() -> None:
    draw(tag("p", "", t("instructor.about_plans")))
    for column, (name, plan) in zip(st.columns(len(plans())), plans().items(), strict=True):
        with column.container(gap="xxsmall"):
            if st.button(t("instructor.follow", minutes=name), f"plan-{name}", type="primary"):
                _teach_by(name)
            steps = (f"{t(f'page.{page}')} {minutes}\u2032" for page, minutes, _ in plan)
            draw(tag("p", "aside", " → ".join(steps)))
    with st.container(horizontal=True, gap="xsmall"):
        if st.button(t("instructor.follow_none"), "plan-none"):
            _teach_by("")
        if st.button(t("projector.hide"), on_click=hide_results):
            st.toast(t("projector.hidden"))
        st.link_button(t("notes.open"), "instructor?screen=notes")


def _teach_by(plan: str) -> None:
    begin_plan(plan)
    go_to(plans()[plan][0].places[0] if plan else route()[0])


def _offer_recording() -> None:
    settings, language = current_settings(), visitor().language
    draw(tag("p", "", t("instructor.about_record", model=settings.model_spec.name)))
    names = {row.page: t(f"page.{row.page}") for row in with_recordings(course())}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        lesson = lessons()[one_of(t("instructor.scene"), "scene", names)]
        job = recorded_for(lesson, language, course()), settings, own_recordings(course())
        chore_button(t("instructor.record"), partial(_record, *job))
    if follow_chore():
        return
    done, total = recorder.count(*job)  # What is on disk, however the recording ended.
    if done == total:
        alert("good", t("instructor.recorded", total=total))
    else:
        alert("note", t("instructor.part_recorded", done=done, total=total))


def _record(
    experiments: list[Experiment], settings: Settings, folder: Path, progress: Progress
) -> None:
    list(recorder.record(experiments, settings, folder, progress))


def _prepare(settings: Settings, progress: Progress) -> list[setup_check.Finding]:
    downloads.by_instructor.set(True)
    setup_check.prepare(settings, progress)
    return list(setup_check.examine(settings, course()))
