"""What every page stands in: navigation, language, styles and the sidebar."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import streamlit as st

from core.messages import LabError
from core.paths import ROOT
from core.settings import load_env_file
from core.texts import LANGUAGES
from ui.html import alert
from ui.links import begin_link, offer_link
from ui.sidebar import draw_sidebar
from ui.teach.clicker import CurtainError, draw_clicker
from ui.visitor import say, student_room, t, visitor

# Each section's pages, by the path of their URL.
SECTIONS = {
    "chapter": {
        "trace": "trace",
        "cot": "cot",
        "descriptions": "descriptions",
        "temperature": "temperature",
        "plain-vs-agent": "plain",
    },
    "practice": {
        "be-the-agent": "be_the_agent",
        "break-it": "break_it",
        "documents": "documents",
        "review": "review",
    },
    "further": {
        "tool-calling": "tool_calling",
        "many-tools": "many_tools",
        "check-the-answer": "check_answer",
    },
    "teach": {"instructor": "instructor"},
}
PAGES = {"start": ROOT / "pages" / "start.py"} | {
    name: ROOT / "pages" / f"{name}.py" for pages in SECTIONS.values() for name in pages.values()
}

_load_env_file_once = cache(load_env_file)


def main() -> None:
    # No page icon: a material one is fetched from Google, and a file loads NumPy and Pillow.
    st.set_page_config("Agentic RAG Lab", layout="wide")
    _take_from_link()
    menu = {"": [st.Page(PAGES["start"], title=t("page.start"), default=True)]}
    for section, pages in SECTIONS.items():
        if section == "teach" and student_room():  # A page that is not listed cannot be opened.
            continue
        menu[t(f"page.{section}")] = [
            st.Page(PAGES[name], title=t(f"page.{name}"), url_path=path)
            for path, name in pages.items()
        ]
    page = st.navigation(menu, expanded=True)
    st.html(_styles(projector=visitor().projector))
    begin_link()
    try:
        _load_env_file_once()
        with st.sidebar:
            draw_sidebar()
        with suppress(CurtainError):
            page.run()
    except LabError as error:
        alert("problem", say(error.message))
    if visitor().projector:
        draw_clicker()
    if not student_room():
        with st.sidebar:
            offer_link(page.url_path)


@cache
def _styles(*, projector: bool) -> str:
    sheets = ["style.css", "lessons/style.css", *["teach/projector.css"] * projector]
    rules = ((Path(__file__).parent / sheet).read_text(encoding="utf-8") for sheet in sheets)
    return f"<style>{''.join(rules)}</style>"


def _take_from_link() -> None:
    wanted = st.query_params.pop("lang", None)
    for language in LANGUAGES:
        if wanted == language:
            visitor().language = language
    if (projector := st.query_params.pop("projector", None)) is not None:
        visitor().projector = projector != "0"
