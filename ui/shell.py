"""What every page stands in: navigation, language, styles and the sidebar."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import streamlit as st

from core.curriculum import lessons
from core.messages import LabError
from core.paths import ROOT
from core.settings import load_env_file
from core.texts import LANGUAGES
from ui.html import alert
from ui.links import begin_link, offer_link
from ui.sidebar import draw_sidebar
from ui.teach.clicker import CurtainError, draw_clicker
from ui.visitor import say, student_room, t, visitor

PAGES = {page: ROOT / "pages" / f"{page}.py" for page in lessons()}

_load_env_file_once = cache(load_env_file)


def main() -> None:
    # No page icon: a material one is fetched from Google, and a file loads NumPy and Pillow.
    st.set_page_config("Agentic RAG Lab", layout="wide")
    _take_from_link()
    page = st.navigation(menu(), expanded=True)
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


def menu() -> dict[str, list[st.Page]]:
    sections: dict[str, list[st.Page]] = {}
    for lesson in lessons().values():
        if lesson.section == "teach" and student_room():  # An unlisted page cannot be opened.
            continue
        page = st.Page(
            PAGES[lesson.page],
            title=t(f"page.{lesson.page}"),
            url_path=lesson.url or None,
            default=not lesson.url,
        )
        sections.setdefault(lesson.section and t(f"page.{lesson.section}"), []).append(page)
    return sections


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
