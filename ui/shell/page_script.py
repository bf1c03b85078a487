"""Runs page.js, and gives it the words that Streamlit itself has only in English."""

import json
import re
from functools import cache
from pathlib import Path

import streamlit as st

from core.base.texts import LANGUAGES, Language, catalogue
from ui.session.visitor import visitor
from ui.shell.menu import MARK

SCRIPT = Path(__file__).with_name("page.js").read_text(encoding="utf-8")


def run_page_script() -> None:
    language = visitor().language
    # As text, since Streamlit would load pandas to look for tables in a list.
    data = json.dumps({"language": language, "icon": MARK, "words": _translations(language)})
    st.components.v2.component("page", js=SCRIPT)(key="unseen-page", data={"json": data})


@cache
def _translations(language: Language) -> list[tuple[str, str]]:
    """From every other language, since a page may change its language while they are on show."""
    return [
        (
            re.sub(r"\\{(\w+)\\}", r"(?<\1>.+)", re.escape(catalogue(other)[key])),
            re.sub(r"{(\w+)}", r"$<\1>", ours),
        )
        for key, ours in catalogue(language).items()
        for other in LANGUAGES
        if key.startswith("streamlit.") and catalogue(other)[key] != ours
    ]
