"""A run on stage: the picture, the controls with a sentence on the moment, and the step's cards."""

from functools import partial

import streamlit as st

from core.course.current import course
from core.course.recordings import EarlierRun
from core.models.settings import Settings
from core.running.specs import new_spec
from core.runs.picture.frame import Frame
from core.runs.picture.of_a_run import help_given, picture_of
from core.runs.run import Run
from ui.run.inside_step import explain_part, open_part
from ui.run.picture.canvas import draw_picture
from ui.run.side_panel import checklist
from ui.run.trace_view import TraceView
from ui.session.visitor import t, visitor
from ui.widgets.html import alert, draw, tag


def draw_question(question: str) -> None:
    draw(tag("p", "question", tag("b", "", t("trace.question")), " ", question, tabindex="0"))


def draw_stage(view: TraceView, caption: str) -> None:
    run, player = view.run, view.player
    column = (t("facts.found_title"), run, player.shown)
    facts = checklist(view.question, [column]) if view.question and view.question.fact else ""
    caption = " · ".join((caption, *help_given(run.spec, visitor().language)))
    shown = run.events[: player.shown]
    picture = picture_of(run.spec, shown, view.frame, visitor().language, facts, caption)
    with st.container(gap="xsmall", key="stage"):
        draw_picture(
            picture,
            "picture",
            partial(open_part, view),
            in_view=player.in_view if player.playing and not player.following else None,
            on_view=lambda in_view: setattr(player, "in_view", in_view),
        )
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            view.controls()
            view.narrate()
        view.cards_side_by_side()


def draw_empty_stage() -> None:
    """The course's agent at rest, where there is no run to show."""
    spec = new_spec("?", Settings(), tools=course().tools(visitor().language))
    with st.container(gap="xsmall", key="stage"):
        picture = picture_of(spec, (), Frame(1, (), waiting=False), visitor().language)
        draw_picture(picture, "picture", explain_part)
        alert("note", t("picture.not_recorded"))


def recorded_on(run: Run) -> str:
    line = t("picture.recording", model=run.spec.model.name, date=run.started.date())
    return f"{line} · {t('record.earlier_short')}" if isinstance(run, EarlierRun) else line
