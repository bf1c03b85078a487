"""The students' runs wait here, in every process. Whoever has had the fewest turns goes first."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from core.base.messages import LabError, message
from core.classroom import port_lock
from core.classroom.database import CLASS, ClassValues
from core.runs.live_run import LiveRun, RunEndedError

NEAR_SECONDS, FAR_SECONDS = 0.05, 0.5  # between looks, by how soon a run's turn may come
SWEEP_SECONDS = 0.5

# A visitor's second ticket counts as if their first had had its turn.
JOIN = """INSERT INTO queue SELECT NULL, ?1, count(*), ?2, ?3, 'waiting' FROM queue
    WHERE visitor = ?1 RETURNING ticket"""
PLACE = """SELECT count(*) FROM queue WHERE state = 'waiting'
    AND (turn, ticket) <= (SELECT turn, ticket FROM queue WHERE ticket = ?1)"""
# If the processes were given different limits, the lowest holds.
FREE = """SELECT min(at_once) - total(state = 'running') FROM queue
    WHERE state IN ('waiting', 'running')"""
START = f"""UPDATE queue SET state = 'running' WHERE ticket = ?1 AND ({PLACE}) <= ({FREE})
    RETURNING ticket"""
OPEN_TICKETS = "SELECT ticket, port FROM queue WHERE state IN ('waiting', 'running')"
LEAVE = "UPDATE queue SET state = 'done' WHERE ticket = ?"
GIVE_UP = "DELETE FROM queue WHERE ticket = ?"


class ClassQueue:
    def __init__(self, port: int) -> None:
        self._port = port  # It names this process.
        self._own: set[int] = set()
        self._swept = 0.0
        self._lock = threading.Lock()

    @property
    def paused(self) -> bool:
        """Runs that are under way go on. The others keep their places."""
        return bool(ClassValues("switches").get("paused"))

    def counts(self) -> dict[str, int]:
        self._sweep()
        query = "SELECT count(*) FROM queue WHERE state = ?"
        return {state: CLASS.execute(query, state)[0][0] for state in ("running", "waiting")}

    @contextmanager
    def turn(self, live: LiveRun, at_once: int, visitor: str) -> Iterator[None]:
        with self._lock:
            ((ticket,),) = CLASS.execute(JOIN, visitor, self._port, at_once)
            self._own.add(ticket)
        ending = GIVE_UP
        try:
            self._wait(live, ticket, at_once)
            ending = LEAVE
            yield
        finally:
            self._own.discard(ticket)
            with suppress(LabError):  # After a full disk, a sweep frees the place.
                CLASS.execute(ending, ticket)

    def _wait(self, live: LiveRun, ticket: int, at_once: int) -> None:
        told = None
        while not live.snapshot.run.ending:
            self._sweep()
            paused = self.paused
            ((place, free),) = CLASS.execute(f"SELECT ({PLACE}), ({FREE})", ticket)
            if not place:  # The file was lost, and the ticket with it.
                raise LabError("store_deleted", file="class.sqlite")
            if not paused and place <= free and CLASS.execute(START, ticket):
                return
            if told != (told := (paused, place)):
                key = "doing.paused" if paused else "doing.in_line"
                live.progress(message(key, place=place), None)
            is_near = not paused and place <= at_once
            live.wait(live.snapshot, NEAR_SECONDS if is_near else FAR_SECONDS)
        raise RunEndedError

    def _sweep(self) -> None:
        """Frees the places that no run holds, as when a process was killed."""
        with self._lock:
            if time.monotonic() - self._swept < SWEEP_SECONDS:
                return
            self._swept = time.monotonic()
            tickets = CLASS.execute(OPEN_TICKETS)
            others = port_lock.other_ports(self._port)
            for ticket, port in tickets:
                if ticket not in self._own and port not in others:
                    CLASS.execute(LEAVE, ticket)
