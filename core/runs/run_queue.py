"""The gate that runs wait at: for the built-in server, a public server, or a class's model.

The line is an SQLite table. It is in memory, unless the processes of a class must share it.
"""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from core.base.messages import LabError, message
from core.runs.live_run import LiveRun, RunEndedError

NEAR_SECONDS, FAR_SECONDS = 0.05, 0.5  # between looks, by how soon a run's turn may come
TABLE = """CREATE TABLE IF NOT EXISTS queue (
    ticket INTEGER PRIMARY KEY AUTOINCREMENT,
    visitor TEXT, turn INTEGER, port INTEGER, at_once INTEGER, server TEXT, state TEXT
)"""
# A visitor's second ticket counts as if their first had had its turn.
JOIN = """INSERT INTO queue SELECT NULL, ?1, count(*), ?2, ?3, ?4, 'waiting' FROM queue
    WHERE visitor = ?1 RETURNING ticket"""
PLACE = """SELECT count(*) FROM queue WHERE state = 'waiting'
    AND (turn, ticket) <= (SELECT turn, ticket FROM queue WHERE ticket = ?1)"""
OPEN = "FROM queue WHERE state IN ('waiting', 'running')"
# The lowest limit holds. No place is free while an earlier run needs another server.
FREE = f"""SELECT iif(max(ticket < ?1 AND server != ?2), 0, min(at_once) - total(state = 'running'))
    {OPEN}"""
START = f"""UPDATE queue SET state = 'running' WHERE ticket = ?1 AND ({PLACE}) <= ({FREE})
    RETURNING ticket"""
LEAVE = "UPDATE queue SET state = 'done' WHERE ticket = ?"
FORGET = "DELETE FROM queue WHERE ticket = ?"


class RunQueue:
    def __init__(self, doing: str, port: int = 0) -> None:
        self._doing = doing  # the key of the sentence that a waiting run shows
        self._port, self._tickets = port, set[int]()  # of this process
        self._lock = threading.RLock()

    @property
    def paused(self) -> bool:
        """Runs that are under way go on. The others keep their places."""
        return False

    def counts(self) -> dict[str, int]:
        self._sweep()
        query = "SELECT count(*) FROM queue WHERE state = ?"
        return {state: self._execute(query, state)[0][0] for state in ("running", "waiting")}

    @contextmanager
    def turn(
        self, live: LiveRun, at_once: int, visitor: str | None = None, server: str = ""
    ) -> Iterator[None]:
        """Runs go in order. Of named visitors, whoever has had the fewest turns goes first."""
        with self._lock:
            ((ticket,),) = self._execute(JOIN, visitor, self._port, at_once, server)
            self._tickets.add(ticket)
        ending = FORGET
        try:
            self._wait(live, ticket, at_once, server)
            ending = LEAVE if visitor else FORGET
            yield
        finally:
            self._tickets.discard(ticket)
            with suppress(LabError):  # After a full disk, a sweep frees the place.
                self._execute(ending, ticket)

    def _wait(self, live: LiveRun, ticket: int, at_once: int, server: str) -> None:
        told = None
        while not live.snapshot.run.ending:
            self._sweep()
            paused = self.paused
            ((place, free),) = self._execute(f"SELECT ({PLACE}), ({FREE})", ticket, server)
            if not place:  # The file was lost, and the ticket with it.
                raise LabError("store_deleted", file="class.sqlite")
            if not paused and place <= free and self._execute(START, ticket, server):
                return
            if told != (told := (paused, place)):
                live.progress(message("doing.paused" if paused else self._doing, place=place), None)
            is_near = not paused and place <= at_once
            live.wait(live.snapshot, NEAR_SECONDS if is_near else FAR_SECONDS)
        raise RunEndedError

    def _sweep(self) -> None:
        """Frees the places that no run holds. In memory there are none."""

    def _execute(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._in_memory.execute(query, values).fetchall()

    @cached_property
    def _in_memory(self) -> sqlite3.Connection:
        database = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        database.execute(TABLE)
        return database
