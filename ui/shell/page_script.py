"""Runs page.js, and gives it the words that Streamlit itself has only in English."""

import json
import re
from functools import cache
from pathlib import Path

import streamlit as st

from core.base.texts import Language, catalogue
from ui.session.visitor import visitor
from ui.shell.menu import MARK

PAGE = st.components.v2.component("page", js=Path(__file__).with_name("page.js").read_text("utf-8"))


def run_page_script() -> None:
    PAGE(key="unseen-page", data={"json": _as_json(visitor().language)})


@cache
def _as_json(language: Language) -> str:
    """As text, since Streamlit would load pandas to look for tables in a list."""
    words = [  # Each is a pattern and its replacement, as JavaScript writes them.
        (
            re.sub(r"\\{(\w+)\\}", r"(?<\1>.+)", re.escape(catalogue("en")[key])),
            re.sub(r"{(\w+)}", r"$<\1>", ours),
        )
        for key, ours in catalogue(language).items()
        if key.startswith("streamlit.") and language != "en"
    ]
    return json.dumps({"language": language, "icon": MARK, "words": words})
