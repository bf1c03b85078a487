"""A run on stage: the picture, the controls with a sentence on the moment, and the step's cards."""

from functools import partial

import streamlit as st

from core.runs.run import Run
from ui.run.picture.canvas import draw_picture
from ui.run.picture.inside_parts import open_part
from ui.run.picture.of_a_run import picture_of
from ui.run.side_panel import checklist
from ui.run.trace_view import TraceView
from ui.session.visitor import t
from ui.widgets.html import draw, tag


def draw_question(run: Run) -> None:
    draw(tag("p", "question", tag("b", "", t("trace.question")), " ", run.spec.question))


def draw_stage(view: TraceView, caption: str) -> None:
    run, player = view.run, view.player
    column = (t("facts.found_title"), run, player.shown)
    facts = checklist(view.question, [column]) if view.question else ""
    picture = picture_of(run.spec, run.events[: player.shown], view.frame, facts, caption)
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


def recorded_on(run: Run) -> str:
    return t("picture.recording", model=run.spec.model.name, date=run.started.date())
