"""The class's codes and the tokens that it has spent, in SQLite, so that both outlive a restart."""

import secrets
import sqlite3
from contextlib import AbstractContextManager
from typing import NamedTuple

from core.base.messages import CapError
from core.visitors.database import once_more_if_damaged, open_database

CLASS_FORMAT = 1
SCHEMA = """
CREATE TABLE IF NOT EXISTS class (one INTEGER PRIMARY KEY, code TEXT, instructor TEXT);
CREATE TABLE IF NOT EXISTS spent (visitor TEXT PRIMARY KEY, tokens INTEGER);
"""
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look alike on a projector
ADD = "INSERT INTO spent VALUES (?1, ?2) ON CONFLICT DO UPDATE SET tokens = tokens + ?2"
TOTALS = "SELECT total(tokens), total(tokens * (visitor = ?)) FROM spent"


class Codes(NamedTuple):
    student: str
    instructor: str


class Caps(NamedTuple):
    whole_class: int
    visitor: int


def codes(*, new: bool = False) -> Codes:
    """A new class has new codes, and has spent nothing."""
    return once_more_if_damaged(lambda: _codes(new))


def _codes(new: bool) -> Codes:
    code = "".join(secrets.choice(CODE_LETTERS) for _ in range(6))
    with _ledger() as ledger:
        if new:
            ledger.execute("DELETE FROM class")
            ledger.execute("DELETE FROM spent")
        ledger.execute(
            "INSERT OR IGNORE INTO class VALUES (1, ?, ?)", (code, secrets.token_hex(16))
        )
        return Codes(*ledger.execute("SELECT code, instructor FROM class").fetchone())


def spent(visitor: str = "") -> Caps:
    with _ledger() as ledger:
        return Caps(*map(int, ledger.execute(TOTALS, (visitor,)).fetchone()))


def reserve(visitor: str, tokens: int, caps: Caps) -> None:
    """Book the most that a request can cost, before it is sent. Checking afterwards would let
    many runs pass the cap together, and a crash would forget what was under way."""
    with _ledger() as ledger:
        ledger.execute(ADD, (visitor, tokens))  # This takes the lock, and an error undoes it.
        total = Caps(*ledger.execute(TOTALS, (visitor,)).fetchone())
        if total.whole_class > caps.whole_class:
            raise CapError("class_cap", cap=f"{caps.whole_class:,}")
        if total.visitor > caps.visitor:
            raise CapError("visitor_cap", cap=f"{caps.visitor:,}")


def settle(visitor: str, difference: int) -> None:
    with _ledger() as ledger:
        ledger.execute(ADD, (visitor, difference))


def _ledger() -> AbstractContextManager[sqlite3.Connection]:
    return open_database("class.sqlite", CLASS_FORMAT, SCHEMA)
