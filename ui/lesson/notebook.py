"""The chapter's notebook on a page: a cell of it, and a button that saves the whole."""

import streamlit as st

from core.course.notebook import cell_source, notebook_file
from ui.session.visitor import t, visitor


def draw_cell(cell_id: str) -> None:
    st.code(cell_source(cell_id, visitor().language))


def offer_notebook() -> None:
    file = notebook_file(visitor().language)
    with st.container(horizontal=True, vertical_alignment="center"):
        label, icon = t("notebook.download"), ":material/download:"
        st.download_button(label, file.read_bytes, file.name, on_click="ignore", icon=icon)
        st.markdown(t("notebook.about"))
