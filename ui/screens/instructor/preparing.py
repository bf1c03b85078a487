"""Instructor: the check before class, the teaching plans, and recording with one's own model."""

from collections.abc import Callable

import streamlit as st

from core.base.background_task import Task
from core.base.messages import Progress
from core.base.pinned_models import downloads
from core.classroom import setup_check
from core.course.recordings import own_recordings
from core.experiments import recorder
from core.models.settings import Settings
from ui.session.role import require
from ui.session.visitor import say, t, visitor
from ui.shell.navigation import PAGES
from ui.shell.sidebar import current_settings
from ui.widgets.fields import one_of
from ui.widgets.html import alert, draw, tag
from ui.widgets.status import follow_task

# Minutes and the page. Each page's line is in teach.toml.
PLANS = {
    50: {"start": 5, "trace": 10, "cot": 7, "descriptions": 14, "be_the_agent": 9, "review": 5},
    90: {
        **{"start": 5, "trace": 10, "cot": 8, "descriptions": 17, "temperature": 7, "plain": 8},
        **{"be_the_agent": 10, "break_it": 10, "tool_calling": 8, "review": 7},
    },
}
LEVELS = {True: "good", None: "note", False: "problem"}


def before_class() -> None:
    settings = current_settings()
    draw(tag("p", "", t("teach.about_check")))
    with st.container(horizontal=True, gap="xsmall"):
        _chore_button(t("teach.check"), lambda _: list(setup_check.examine(settings)))
        _chore_button(t("teach.prepare"), lambda progress: _prepare(settings, progress))
    if chore := _finished_chore():
        for finding in chore.result or ():
            alert(LEVELS[finding.good], say(finding.message))


def lesson_plan() -> None:
    for column, (minutes, plan) in zip(st.columns(2, gap="large"), PLANS.items(), strict=True):
        with column.container(gap="xxsmall"):
            draw(tag("h2", "", t("teach.minutes", minutes=minutes)))
            for page, length in plan.items():
                with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                    st.page_link(
                        PAGES[page], label=f"{length}\u2032 {t(f'page.{page}')}", width=170
                    )
                    draw(tag("p", "aside", t(f"plan.{page}")))


def record() -> None:
    settings, language = current_settings(), visitor().language
    draw(tag("p", "", t("teach.about_record", model=settings.model_spec.name)))
    scenes = {scene: scene for scene in recorder.SCENES if scene != "start"}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        scene = one_of(t("teach.scene"), "scene", scenes)

        def work(progress: Progress) -> None:
            recorder.record_scene(scene, language, settings, own_recordings(), progress)

        _chore_button(t("teach.record"), work)
    if (chore := _finished_chore()) and chore.result is None and not chore.cancelled:
        alert("good", t("teach.recorded"))


def _prepare(settings: Settings, progress: Progress) -> list[setup_check.Finding]:
    downloads.by_instructor.set(True)
    setup_check.prepare(settings, progress)
    return list(setup_check.examine(settings))


def _chore_button(label: str, work: Callable[[Progress], object]) -> None:
    require("teach")
    me = visitor()
    busy = bool(me.chore and me.chore.running)
    st.button(label, on_click=lambda: setattr(me, "chore", Task(work)), disabled=busy)


def _finished_chore() -> Task[list[setup_check.Finding]] | None:
    chore = visitor().chore
    if chore and chore.running:
        st.button(t("control.stop"), on_click=chore.cancel)
        follow_task(chore)
    elif chore and chore.problem:
        alert("problem", say(chore.problem))
    else:
        return chore
    return None
