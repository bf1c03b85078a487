"""Starts a live run from any page, and shows it on the trace page."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from core.base.pinned_models import EMBEDDERS, downloads, size_in_words
from core.base.texts import Language
from core.classroom.setup_check import model_bytes_missing
from core.course.curriculum import Place
from core.models.settings import BUILTIN, Settings, web_search_is_on
from core.running import runner
from core.runs.events import Event
from core.runs.spec import NO_MODEL, RunSpec
from core.tools.kit import WEB_SEARCH
from ui.run.trace_view import PLAYERS
from ui.session.player import Player
from ui.session.role import may
from ui.session.visitor import t, visitor
from ui.shell.first_model import must_choose, open_choice
from ui.shell.navigation import PAGES, here, open_lessons
from ui.shell.sidebar import current_settings
from ui.widgets.dialogs import close_dialog


def launch(
    spec: RunSpec,
    settings: Settings,
    original: tuple[Event, ...] = (),
    on_start: Callable[[str], None] = lambda run_id: None,
) -> None:
    """A visitor has one live run at a time."""
    if spec.model != NO_MODEL and must_choose():
        open_choice()
    me = visitor()
    if me.live:
        runner.stop(me.live)
    me.live = runner.start(spec, settings, me.save, original)
    run_id = me.live.snapshot.run.id
    PLAYERS.get()[run_id] = Player(playing=True, following=True)
    lesson, screen = here()
    if lesson.page == "trace":  # A retry or a fork belongs where the run on show does.
        origin = asked_from(st.query_params.get("run", ""))
    else:
        origin = Place(lesson.page, screen) if screen else None
    if origin:
        me.kept("asked-from")[run_id] = origin
    on_start(run_id)
    close_dialog()
    st.switch_page(PAGES["trace"], query_params={"run": run_id})


def asked_from(run_id: str) -> Place | None:
    """The lesson's screen on which the run was started, if the course still has it."""
    place = Place(*visitor().kept("asked-from").get(run_id, [""]))
    return place if any(place in lesson.places for lesson in open_lessons()) else None


def live_button(label: str, settings: Settings, key: str | None = None) -> bool:
    """Whether it was pressed. Before the first live run, it opens the choice of a model instead."""
    is_pressed = st.button(with_download(label, settings), key, icon=":material/bolt:")
    if is_pressed and must_choose():
        open_choice()
    return is_pressed


def live_settings(language: Language) -> Settings:
    return without_downloads(current_settings(), language)


def with_download(label: str, settings: Settings, more_bytes: int = 0) -> str:
    """A button that would fetch the built-in model says so."""
    missing = downloads.allowed and model_bytes_missing(settings) + more_bytes
    return t("batch.download", label=label, size=size_in_words(missing)) if missing else label


def without_downloads(settings: Settings, language: Language) -> Settings:
    """The embedder is never fetched unasked. Without it, the search is by keywords."""
    lacks = settings.embeddings == BUILTIN and EMBEDDERS[language].bytes_missing()
    return replace(settings, embeddings="") if lacks else settings


def may_search_the_web() -> bool:
    return web_search_is_on() or bool(visitor().fields.get(WEB_SEARCH) and may("search_the_web"))
