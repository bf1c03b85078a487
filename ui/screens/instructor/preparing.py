"""Instructor: the check before class, the teaching plans, and recording with one's own model."""

import streamlit as st

from core.base.messages import Progress
from core.base.pinned_models import downloads
from core.classroom import setup_check
from core.course.recordings import own_recordings
from core.experiments import recorder
from core.models.settings import Settings
from ui.screens.instructor.chores import chore_button, draw_findings, finished_chore
from ui.session.visitor import t, visitor
from ui.shell.navigation import PAGES
from ui.shell.sidebar import current_settings
from ui.widgets.fields import one_of
from ui.widgets.html import alert, draw, tag

# Minutes and the page. Each page's line is in teach.toml.
PLANS = {
    50: {"start": 5, "trace": 10, "cot": 7, "descriptions": 14, "be_the_agent": 9, "review": 5},
    90: {
        **{"start": 5, "trace": 10, "cot": 8, "descriptions": 17, "temperature": 7, "plain": 8},
        **{"be_the_agent": 10, "break_it": 10, "tool_calling": 8, "review": 7},
    },
}


def before_class() -> None:
    settings = current_settings()
    draw(tag("p", "", t("teach.about_check")))
    with st.container(horizontal=True, gap="xsmall"):
        chore_button(t("teach.check"), lambda _: list(setup_check.examine(settings)))
        chore_button(t("teach.prepare"), lambda progress: _prepare(settings, progress))
    draw_findings()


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
    scenes = {scene: scene for scene in recorder.scenes() if scene != "start"}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        scene = one_of(t("teach.scene"), "scene", scenes)

        def work(progress: Progress) -> None:
            recorder.record_scene(scene, language, settings, own_recordings(), progress)

        chore_button(t("teach.record"), work)
    if (chore := finished_chore()) and chore.result is None and not chore.cancelled:
        alert("good", t("teach.recorded"))


def _prepare(settings: Settings, progress: Progress) -> list[setup_check.Finding]:
    downloads.by_instructor.set(True)
    setup_check.prepare(settings, progress)
    return list(setup_check.examine(settings))
