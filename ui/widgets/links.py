"""A link that opens a screen with its settings."""

from collections.abc import Callable, MutableMapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from core.classroom.room import current_room
from ui.session.transient import Transient
from ui.session.visitor import t, visitor

ON_SCREEN = Transient("on-screen", dict[str, object], "tab")  # each field's value


def begin_link() -> None:
    ON_SCREEN.clear()


def linked(
    values: MutableMapping[str, Any], name: str, default: object, read: Callable[[str], Any]
) -> Any:
    """A field's value. If the link has a valid one, that replaces the one in `values`."""
    if (written := st.query_params.pop(name, None)) is not None:
        with suppress(ValueError, KeyError):
            values[name] = read(written)
    value = values.get(name, default)
    ON_SCREEN.get()[name] = int(value) if isinstance(value, bool) else value
    return value


def offer_link(path: str) -> None:
    fold = st.expander(t("sidebar.link"), key="link", on_change="rerun")
    if not fold.open:
        return
    me, room = visitor(), current_room()
    changed = {name: v for name, v in ON_SCREEN.get().items() if name in me.fields}
    query = {**st.query_params, "lang": me.language, **changed}
    query |= {"code": room.codes.student} if room else {"projector": 1} if me.projector else {}
    # The app may stand under a sub-path, so only the page's own part is taken off.
    here = (st.context.url or "").removesuffix(path)
    site = (room.join_links()[0].partition("?")[0] if room else here).rstrip("/")
    fold.code(f"{site}/{path}?{urlencode(query)}", None, wrap_lines=True)
