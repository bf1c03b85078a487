"""Whoever reaches a plain server from another computer."""

import pytest
from streamlit.testing.v1 import AppTest

from core.visitors import store, uploads

BROWSER = "ab" * 16


def look_around():
    import streamlit as st

    from core.base.background_task import Task
    from core.base.pinned_models import downloads
    from ui.session.visitor import visitor
    from ui.shell.sidebar import chosen_settings

    name, task = visitor().id, Task(lambda progress: downloads.allowed)
    task.wait()
    st.session_state.seen = (name, bool(chosen_settings().endpoint), task.result)


@pytest.fixture
def seen(monkeypatch, rag_lab):
    """Their id, whether they get the host's key, and whether their work may download."""

    def visit(*, is_here):
        monkeypatch.setattr("core.visitors.roles.is_from_this_machine", lambda *_: is_here)
        monkeypatch.setattr("ui.session.visitor.new_id", lambda: BROWSER)
        return AppTest.from_function(look_around, default_timeout=60).run().session_state.seen

    return visit


def test_a_stranger_has_a_guests_rights_beside_the_owner(seen):
    assert seen(is_here=False) == (f"guest-{BROWSER}", False, False)
    assert seen(is_here=True) == (BROWSER, True, True)


def test_what_a_remote_visitor_stored_before_stays_theirs_and_never_expires(seen):
    uploads.add(BROWSER, "notes.txt", b"Otters hold hands.")
    assert seen(is_here=False) == (BROWSER, False, False)
    uploads.expire_guests(0)
    (source,) = store.list_sources(BROWSER)
    assert uploads.may_open(BROWSER, source.document)
