"""Runs page.js, and gives it the words that Streamlit itself has only in English."""

import json
import re
from functools import cache
from pathlib import Path

import streamlit as st

from core.base.texts import Language, catalogue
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
    """Each is a pattern and its replacement, as JavaScript writes them."""
    if language == "en":
        return []
    return [
        (
            re.sub(r"\\{(\w+)\\}", r"(?<\1>.+)", re.escape(catalogue("en")[key])),
            re.sub(r"{(\w+)}", r"$<\1>", ours),
        )
        for key, ours in catalogue(language).items()
        if key.startswith("streamlit.")
    ]
