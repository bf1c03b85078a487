"""Draws the page that the URL asks for, with the sidebar and the styles around it."""

from contextlib import suppress
from functools import cache

import streamlit as st

from core.base.messages import LabError
from core.base.paths import ROOT
from core.base.texts import LANGUAGES
from core.classroom.room import current_room
from core.models.settings import load_env_file
from ui.session.browser_storage import recognise_guest
from ui.session.role import may
from ui.session.visitor import student_room, visitor
from ui.shell.menu import NAME, draw_menu
from ui.shell.navigation import here, open_page
from ui.shell.page_script import run_page_script
from ui.shell.projector import CurtainError, draw_clicker, is_projected
from ui.shell.sidebar import draw_sidebar
from ui.shell.storage_notice import draw_storage_notice
from ui.widgets.dialogs import draw_open_dialog
from ui.widgets.html import problems_shown
from ui.widgets.links import begin_link, offer_link
from ui.widgets.typed_text import guard_unsent_text, save_overtaken_edits

SIDEBAR_PIXELS = 270
_load_env_file_once = cache(load_env_file)


def main() -> None:
    st.set_page_config(NAME, layout="wide", initial_sidebar_state=SIDEBAR_PIXELS)
    recognise_guest()
    if room := current_room():
        with suppress(LabError):  # Its folder is gone, so this process stays with its own.
            room.follow_course()
    save_overtaken_edits()
    _take_from_link()
    page = open_page()
    st.html(_styles(projector=is_projected()))
    draw_menu()
    begin_link()
    draw_storage_notice()
    with problems_shown():
        _load_env_file_once()
        with st.sidebar:
            draw_sidebar()
        with suppress(CurtainError):
            page.run()
        draw_open_dialog((here(), st.query_params.get("run")))
    run_page_script()
    guard_unsent_text("page")
    if is_projected():
        draw_clicker()
    if not student_room():
        with st.sidebar:
            offer_link(page.url_path)


@cache
def _styles(*, projector: bool) -> str:
    sheets = [
        "core/runs/picture/cards.css",
        "ui/shell/style.css",
        "ui/lesson/style.css",
        "core/runs/picture/picture.css",
        "ui/run/picture/stage.css",
        *["ui/shell/projector.css"] * projector,
    ]
    rules = "".join((ROOT / sheet).read_text(encoding="utf-8") for sheet in sheets)
    return f"<style>{' '.join(rules.splitlines())}</style>"  # Streamlit scans each line each time.


def _take_from_link() -> None:
    wanted = st.query_params.pop("lang", None)
    for language in LANGUAGES:
        if wanted == language:
            visitor().language = language
    if (projector := st.query_params.pop("projector", None)) is not None:
        visitor().projector = projector != "0"
    visitor().projector &= may("project")
