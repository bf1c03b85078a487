"""The sidebar: language, model, key, and a test of the connection."""

from dataclasses import replace
from typing import Literal, get_args

import streamlit as st

from core.base.messages import LabError
from core.base.pinned_models import size_in_words
from core.classroom.room import StudentSeat, current_room
from core.classroom.setup_check import (
    connection_finding,
    model_bytes_missing,
    start_connection_test,
)
from core.models.settings import BUILTIN, OPENAI_MODEL, Settings, from_environment
from core.running import runner
from core.runs.live_run import LiveRun, Snapshot
from core.runs.spec import Provider
from ui.session.model_choice import ModelChoice
from ui.session.visitor import say, student_room, t, visitor
from ui.widgets.html import alert
from ui.widgets.polling import keep_drawing
from ui.widgets.status import draw_status

LANGUAGE_NAMES = {"en": "English", "ko": "한국어"}


_class_choice = ModelChoice()  # The instructor's sidebar chooses for the whole class.


def model_choice() -> ModelChoice:
    return _class_choice if current_room() else visitor().choice


def chosen_settings() -> Settings:
    """Enough to search with. A student's embeddings are local: no cap would count the server's."""
    settings = model_choice().settings(from_environment())
    if room := student_room():
        return replace(settings, embeddings=BUILTIN, seat=StudentSeat(room, visitor().id))
    return settings


def must_hand_in() -> bool:
    room = student_room()
    return bool(room and not room.builtin_is_open and chosen_settings().provider == "builtin")


def current_settings() -> Settings:
    """For a live run."""
    if must_hand_in():
        raise LabError("live_off")
    settings = chosen_settings()
    settings.check()
    return settings


def draw_sidebar() -> None:
    me = visitor()
    st.session_state.language = me.language
    st.segmented_control(
        t("sidebar.language"),
        list(LANGUAGE_NAMES),
        format_func=LANGUAGE_NAMES.__getitem__,
        key="language",
        required=True,
        on_change=lambda: setattr(me, "language", st.session_state.language),
    )
    if student_room():
        return
    st.session_state.projector = me.projector
    st.toggle(
        t("sidebar.projector"),
        key="projector",
        on_change=lambda: setattr(me, "projector", st.session_state.projector),
    )
    try:
        _model_fields(from_environment())
        settings = current_settings()
    except LabError as error:
        alert("note", say(error.message))
        return
    _connection_test(settings)


def _model_fields(environment: Settings) -> None:
    me = visitor()
    provider = model_choice().provider or environment.provider
    names = {name: t(f"provider.{name}") for name in get_args(Provider)}
    key = f"provider-{me.language}"
    st.session_state[key] = provider

    def choose() -> None:
        model_choice().provider = st.session_state[key]
        _drop_test()

    st.radio(
        t("sidebar.model"), list(names), format_func=names.__getitem__, key=key, on_change=choose
    )
    configured = environment if provider == environment.provider else None
    if provider == "builtin":
        own = configured.gguf.name if configured and configured.gguf else "Granite 3.3 2B"
        _field(provider, "model", "sidebar.gguf", own)
        return
    endpoint = configured.endpoint if configured else None
    if provider == "endpoint":
        _field(
            provider,
            "url",
            "sidebar.url",
            endpoint.host if endpoint else "http://localhost:11434/v1",
        )
    default = OPENAI_MODEL if provider == "openai" else ""
    _field(provider, "model", "sidebar.model_name", configured.model if configured else default)
    has_key = model_choice().fields[provider].key or (endpoint and endpoint.key)
    _field(provider, "key", "sidebar.key", t("sidebar.key_is_set") if has_key else "")


def _field(provider: Provider, name: str, label: str, placeholder: str) -> None:
    key = f"{provider}-{name}"
    fields = model_choice().fields[provider]
    kind: Literal["password", "default"] = "password" if name == "key" else "default"
    if kind == "default":  # A key is never sent back to the browser.
        st.session_state[key] = getattr(fields, name)

    def keep() -> None:
        # Windows' "Copy as path" adds quotes.
        setattr(fields, name, st.session_state[key].strip().strip('"'))
        _drop_test()

    st.text_input(
        t(label),
        key=key,
        type=kind,
        placeholder=placeholder,
        on_change=keep,
        help=t(f"{label}_help"),
        autocomplete="off",
    )


def _drop_test() -> None:
    me = visitor()
    if me.connection_test:
        runner.stop(me.connection_test)
    me.connection_test = None


def _connection_test(settings: Settings) -> None:
    me = visitor()
    test = me.connection_test
    if test and not test.snapshot.run.ending:
        st.button(t("control.cancel"), on_click=_drop_test, width="stretch")
        _follow(test)
        return

    def begin() -> None:
        me.connection_test = start_connection_test(current_settings())

    missing = model_bytes_missing(settings)
    label = t("sidebar.download", size=size_in_words(missing)) if missing else t("sidebar.test")
    icon = ":material/download:" if missing else ":material/cable:"
    st.button(label, "connection-test", on_click=begin, icon=icon, width="stretch")
    if test:
        finding = connection_finding(test.snapshot.run)
        alert("good" if finding.good else "problem", say(finding.message))


def _follow(test: LiveRun) -> None:
    def look() -> Snapshot | None:
        return None if test.snapshot.run.ending else test.snapshot

    keep_drawing(test.snapshot, look, draw_status, moving=True, poll_seconds=0.5)
