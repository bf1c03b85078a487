"""The class's codes, and the tokens that it has spent."""

import json
import secrets
import sqlite3
from typing import NamedTuple

from core.base.messages import CapError
from core.classroom.database import ADD_VALUE, CLASS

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
    """A new class has new codes, and keeps nothing of the last but its choice of model."""
    code = "".join(secrets.choice(CODE_LETTERS) for _ in range(6))

    def read_or_begin(ledger: sqlite3.Connection) -> Codes:
        if new:
            for rows in ("class", "spent", "queue", "class_values WHERE topic != 'model'"):
                ledger.execute(f"DELETE FROM {rows}")
        begin = "INSERT OR IGNORE INTO class VALUES (1, ?, ?)"
        if ledger.execute(begin, (code, secrets.token_hex(16))).rowcount:
            ledger.execute(ADD_VALUE, ("switches", "id", json.dumps(secrets.token_hex(4))))
        return Codes(*ledger.execute("SELECT code, instructor FROM class").fetchone())

    return CLASS.transact(read_or_begin)


def spent(visitor: str = "") -> Caps:
    return Caps(*map(int, CLASS.execute(TOTALS, visitor)[0]))


def reserve(visitor: str, tokens: int, caps: Caps) -> None:
    """Book the most that a request can cost, before it is sent. Checking afterwards would let
    many runs pass the cap together, and a crash would forget what was under way."""

    def book(ledger: sqlite3.Connection) -> None:
        ledger.execute(ADD, (visitor, tokens))  # This takes the lock, and an error undoes it.
        total = Caps(*ledger.execute(TOTALS, (visitor,)).fetchone())
        if total.whole_class > caps.whole_class:
            raise CapError("class_cap", cap=f"{caps.whole_class:,}")
        if total.visitor > caps.visitor:
            raise CapError("visitor_cap", cap=f"{caps.visitor:,}")

    CLASS.transact(book)


def settle(visitor: str, difference: int) -> None:
    CLASS.execute(ADD, visitor, difference)
