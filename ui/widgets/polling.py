"""Keeps one part of a page up to date while something moves behind it."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

import streamlit as st

from ui.widgets.dialogs import OPEN

State = TypeVar("State")
FRAME_SECONDS = 0.08
HAND_OVER_SECONDS = 0.2
BEHIND_A_DIALOG_SECONDS = 0.5
SCRIPT = Path(__file__).with_name("clock.js").read_text(encoding="utf-8")
CLOCK = st.components.v2.component("clock", js=SCRIPT)


def keep_drawing(
    first: State,
    look: Callable[[], State | None],
    paint: Callable[[State], None],
    moving: bool,
    *,
    poll_seconds: float | None = None,
    until_change: Callable[[], object] = lambda: None,
) -> None:
    """Paint `first`, then each new state of `look`. None from `look` redraws the whole page.

    The page's own run only paints once: until it ends, Streamlit leaves the previous page's
    leftovers on screen. The fragment's first rerun then follows in a loop, which costs far less
    than polling. `paint` must hold no widgets, since their clicks would wait for that loop.
    Only one part of a page can loop; any other gives `poll_seconds`. `until_change` may block
    for a moment, so that a visitor who is only waiting costs next to nothing.
    """
    if not moving:  # A fragment is dear to make. These two containers stand where its own would.
        with st.container(), st.container(gap="xsmall"):
            paint(first)
        return
    in_page_run, clock_key = True, f"clock-{uuid4().hex}"

    @st.fragment  # Never with run_every: clock.js says why.
    def part() -> None:
        nonlocal in_page_run
        place, painted = st.empty(), None
        # A dialog's clicks would wait for the loop too, and be lost when it redraws the page.
        polls = poll_seconds or (BEHIND_A_DIALOG_SECONDS if OPEN.get() else None)
        seconds = polls or HAND_OVER_SECONDS
        CLOCK(key=clock_key, data={"seconds": seconds}, on_tick_change=lambda: None)
        state: State | None = first if in_page_run else look()
        while state is not None:
            if state != painted:
                with place.container(gap="xsmall"):
                    paint(state)
                painted = state
            if in_page_run or polls:
                in_page_run = False
                return
            time.sleep(FRAME_SECONDS)
            until_change()
            st.session_state.get("visitor")  # Reading the session lets a click interrupt the loop.
            state = look()
        st.rerun()

    part()
