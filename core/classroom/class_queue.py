"""The queue for the class's model. It is in class.sqlite, so every process has the same one."""

import time
from typing import Any

from core.classroom.database import CLASS, ClassValues
from core.runs.run_queue import LEAVE, OPEN, RunQueue

SWEEP_SECONDS = 0.5


class ClassQueue(RunQueue):
    _swept = 0.0

    @property
    def paused(self) -> bool:
        return bool(ClassValues("switches").get("paused"))

    def _sweep(self) -> None:
        """A process may have been killed, or the disk full when a run ended."""
        from core.classroom import port_lock  # A server with no class starts without it.

        with self._lock:
            if time.monotonic() - self._swept < SWEEP_SECONDS:
                return
            self._swept = time.monotonic()
            tickets = CLASS.execute(f"SELECT ticket, port {OPEN}")
            others = port_lock.other_ports(self._port)
            for ticket, port in tickets:
                if ticket not in self._tickets and port not in others:
                    CLASS.execute(LEAVE, ticket)

    def _execute(self, query: str, *values: object) -> list[Any]:
        return CLASS.execute(query, *values)
