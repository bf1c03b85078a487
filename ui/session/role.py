"""This visitor's role, and so what they may do. core/visitors/roles.py has the rules."""

import threading

import streamlit as st

from core.classroom.room import current_room
from core.visitors import roles
from core.visitors.roles import Right, Role
from ui.session.class_gate import PASS, role_of
from ui.session.owner import OWNER_PASS, is_owner_code


class Browser(threading.local):
    """Streamlit is slow to say what the browser sent, and a thread draws for one tab only."""

    class_pass: str | None = None
    is_owners: bool | None = None
    is_over_tls = False


_asked = Browser()


def _browser() -> Browser:
    if _asked.is_owners is None:
        cookies, address = st.context.cookies, st.context.ip_address
        _asked.class_pass = cookies.get(PASS)
        if current_room():  # It matters only for a student. The app itself sees only plain HTTP.
            told = st.context.headers.get("X-Forwarded-Proto")
            _asked.is_over_tls = told == "https" or str(st.context.url).startswith("https:")
        # The address is None for loopback, and no text under Streamlit's AppTest.
        _asked.is_owners = is_owner_code(cookies.get(OWNER_PASS)) or roles.is_from_this_machine(
            address if isinstance(address, str) else None, st.context.headers
        )
    return _asked


def role() -> Role:
    if room := current_room():
        return role_of(room, _browser().class_pass) or "student"
    return "owner" if _browser().is_owners and not roles.serves_guests() else "guest"


def may(right: Right) -> bool:
    return roles.may(role(), right, over_tls=_browser().is_over_tls)


def require(right: Right) -> None:
    """For the code that acts. Hiding a button is only a courtesy."""
    roles.require(role(), right, over_tls=_browser().is_over_tls)
