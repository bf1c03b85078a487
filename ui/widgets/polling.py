"""Keeps one part of a page up to date while something moves behind it."""

import time
from collections.abc import Callable
from typing import TypeVar

import streamlit as st

State = TypeVar("State")
FRAME_SECONDS = 0.08
HAND_OVER_SECONDS = 0.2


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
    in_page_run = True

    @st.fragment(run_every=(poll_seconds or HAND_OVER_SECONDS) if moving else None)
    def part() -> None:
        nonlocal in_page_run
        place, painted = st.empty(), None
        state: State | None = first if in_page_run else look()
        while state is not None:
            if state != painted:
                with place.container(gap="xsmall"):
                    paint(state)
                painted = state
            if in_page_run or poll_seconds:
                in_page_run = False
                return
            time.sleep(FRAME_SECONDS)
            until_change()
            st.session_state.get("visitor")  # Reading the session lets a click interrupt the loop.
            state = look()
        st.rerun()

    part()
