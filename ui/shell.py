"""What every page stands in: navigation, language, styles and the sidebar."""

from functools import cache
from pathlib import Path

import streamlit as st

from core.messages import LabError
from core.paths import ROOT
from core.settings import load_env_file
from core.texts import LANGUAGES
from ui.html import alert
from ui.sidebar import draw_sidebar
from ui.visitor import say, t, visitor

# The chapter's pages, by the path of their URL.
CHAPTER = {
    "trace": "trace",
    "cot": "cot",
    "descriptions": "descriptions",
    "temperature": "temperature",
    "plain-vs-agent": "plain",
}
PAGES = {name: ROOT / "pages" / f"{name}.py" for name in ("start", *CHAPTER.values())}

_load_env_file_once = cache(load_env_file)


def main() -> None:
    # No page icon: a material one is fetched from Google, and a file loads NumPy and Pillow.
    st.set_page_config("Agentic RAG Lab", layout="wide")
    _take_language_from_link()
    page = st.navigation(
        {
            "": [st.Page(PAGES["start"], title=t("page.start"), default=True)],
            t("page.chapter"): [
                st.Page(PAGES[name], title=t(f"page.{name}"), url_path=path)
                for path, name in CHAPTER.items()
            ],
        }
    )
    st.html(Path(__file__).with_name("style.css"))
    try:
        _load_env_file_once()
        with st.sidebar:
            draw_sidebar()
        page.run()
    except LabError as error:
        alert("problem", say(error.message))


def _take_language_from_link() -> None:
    wanted = st.query_params.pop("lang", None)
    for language in LANGUAGES:
        if wanted == language:
            visitor().language = language
