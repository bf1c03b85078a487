"""Code on a page: a function of the app's own, a cell of the notebook, or the whole to save."""

import ast
from functools import cache

import streamlit as st

from core.base.paths import ROOT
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


@cache
def function_source(file: str, name: str) -> str:
    """Read, not imported: importing it could load LangChain."""
    source = (ROOT / file).read_text(encoding="utf-8")
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    function = next(each for each in functions if each.name == name)
    first = min([function.lineno, *(each.lineno for each in function.decorator_list)])
    return "\n".join(source.splitlines()[first - 1 : function.end_lineno])
