"""The dialog in which a learner asks a question of their own."""

import math
from functools import partial
from typing import get_args

import streamlit as st

from core.base.messages import LabError
from core.base.pinned_models import EMBEDDERS, downloads, size_in_words
from core.base.texts import language_of
from core.classroom.setup_check import model_bytes_missing
from core.course.current import course
from core.course.recordings import CHAPTER_QUESTIONS, SHIPPED, agent_key, find_recording
from core.models.settings import BUILTIN, Settings
from core.running.specs import new_spec
from core.runs.run import Run
from core.runs.spec import AskStrategy
from ui.run.handing_in import hand_in_button, hand_in_question, question_field
from ui.run.launching import launch
from ui.session.player import Player
from ui.session.visitor import say, t, visitor
from ui.shell.first_model import must_choose, offer_granite_after_failure, open_choice
from ui.shell.sidebar import current_settings, must_hand_in
from ui.widgets.dialogs import open_dialog
from ui.widgets.fields import bound
from ui.widgets.html import alert, draw, tag
from ui.widgets.model_limits import warn_of_no_tool_calls
from ui.widgets.typed_text import form

DOWNLOAD_BYTES_A_SECOND = 12.5e6  # 100 Mbit/s
READ_A_SECOND, WRITTEN_A_SECOND = 20, 6  # tokens, on two cores


def ask_button(player: Player) -> None:
    def clicked() -> None:
        player.pause()
        open_dialog(t("ask.open"), _form)

    st.button(t("ask.open"), "ask-open", type="tertiary", icon=":material/edit:", on_click=clicked)


def cost_of_asking() -> str:
    """What must be downloaded first, and how long an answer is likely to take."""
    try:
        settings = current_settings()
    except LabError as error:
        return say(error.message)
    if settings.provider != "builtin":
        return t("ask.endpoint", model=settings.model)
    wait = t("local_note.untimed") if settings.is_untried else _usual_wait(settings)
    if not (missing := model_bytes_missing(settings)):
        return wait
    first = math.ceil(missing / DOWNLOAD_BYTES_A_SECOND / 60)
    return f"{t('ask.download', size=size_in_words(missing), minutes=first)} {wait}"


def _usual_wait(settings: Settings) -> str:
    keys = [agent_key(question, visitor().language) for question in CHAPTER_QUESTIONS]
    minutes = [_minutes_alone(run) for key in keys if (run := find_recording(key, SHIPPED))]
    low, high = min(minutes) * settings.slowness, max(minutes) * settings.slowness
    return t("ask.wait", low=max(round(low), 1), high=math.ceil(high))


def _minutes_alone(run: Run) -> float:
    """From its tokens, since a recording may have shared its server."""
    read = sum((call.input_tokens or 0) - (call.cached_tokens or 0) for call in run.calls)
    written = sum(call.output_tokens or 0 for call in run.calls)
    return (read / READ_A_SECOND + written / WRITTEN_A_SECOND) / 60


def _form() -> None:
    try:
        if must_hand_in():
            hand_in_question()
        elif must_choose():
            open_choice()
        else:
            _ask(current_settings())
    except LabError as error:
        alert("problem", say(error.message))
        offer_granite_after_failure("ask")


def _ask(settings: Settings) -> None:
    me = visitor()
    with form("ask"):
        question = question_field()
        names = {name: t(f"strategy.{name}") for name in get_args(AskStrategy)}
        chosen = me.fields.get("ask-strategy", next(iter(names)))
        kept = bound("ask-strategy", chosen, partial(me.fields.__setitem__, "ask-strategy"))
        strategy = st.radio(
            t("ask.strategy"), list(names), format_func=names.__getitem__, horizontal=True, **kept
        )
        warn_of_no_tool_calls(settings)
        fetch_embedder = _offer_embedder(settings)
        draw(tag("p", "aside", cost_of_asking(), " ", t("ask.replaces") if me.running else ""))
        missing = model_bytes_missing(settings)
        label = t("ask.download_and_ask", size=size_in_words(missing)) if missing else t("ask.ask")
        with st.container(horizontal=True):
            is_asked = st.button(label, "submit-question", type="primary")
            hand_in_button(question)
    if not is_asked:
        return

    embedder = EMBEDDERS[language_of(question)]
    ready = settings.embeddings != BUILTIN or not embedder.bytes_missing()
    embeddings = ready or (fetch_embedder and embedder is EMBEDDERS[me.language])
    tools = course().tools(language_of(question))
    spec = new_spec(question, settings, strategy=strategy, tools=tools, embeddings=embeddings)
    launch(spec, settings)


def _offer_embedder(settings: Settings) -> bool:
    missing = EMBEDDERS[visitor().language].bytes_missing()
    if settings.embeddings != BUILTIN or not missing or not downloads.allowed:
        return False
    label = t("ask.embedder", size=size_in_words(missing))
    return st.checkbox(label, value=bool(model_bytes_missing(settings)))
