"""The buttons that save runs to hand in."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.runs.export import FORMATS, Titled
from ui.session.visitor import t, visitor


def export_buttons(runs: Sequence[Titled], key: str) -> None:
    for suffix, write in FORMATS.items():
        name = f"{key}-{runs[0][1].started:%Y%m%d-%H%M%S}.{suffix}"
        data = partial(write, runs, visitor().language)
        st.download_button(
            t(f"file.{suffix}"), data, name, key=f"{key}-{suffix}", on_click="ignore"
        )
