"""This visitor's role, and so what they may do. core/visitors/roles.py has the rules."""

import streamlit as st

from core.classroom.room import current_room
from core.visitors import roles
from core.visitors.roles import Right, Role
from ui.session.class_gate import PASS, role_of
from ui.session.owner import OWNER_PASS, is_owner_code


def role() -> Role:
    if room := current_room():
        return role_of(room, st.context.cookies.get(PASS)) or "student"
    return "guest" if roles.serves_guests() or not _is_owner() else "owner"


def may(right: Right) -> bool:
    return roles.may(role(), right, over_tls=_over_tls())


def require(right: Right) -> None:
    """For the code that acts. Hiding a button is only a courtesy."""
    roles.require(role(), right, over_tls=_over_tls())


def _is_owner() -> bool:
    if is_owner_code(st.context.cookies.get(OWNER_PASS)):
        return True
    address = st.context.ip_address  # None for loopback, and no text under Streamlit's AppTest.
    return roles.is_from_this_machine(
        address if isinstance(address, str) else None, st.context.headers
    )


def _over_tls() -> bool:
    """By the browser's own address or the proxy's word: the app itself sees only plain HTTP."""
    if not current_room():  # It matters only for a student, and asking Streamlit is slow.
        return False
    told = st.context.headers.get("X-Forwarded-Proto")
    return told == "https" or str(st.context.url).startswith("https:")
