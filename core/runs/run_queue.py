"""Limits how many runs are under way at once. Whoever has had the fewest turns goes first.

The built-in server, a class and a public server each have one such queue.
"""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from core.base.messages import message
from core.runs.live_run import LiveRun, RunEndedError


class RunQueue:
    def __init__(self, doing: str) -> None:
        self._doing = doing  # the key of the sentence that a waiting run shows
        self._server: object = None  # what the runs that are under way use
        self.paused = False
        self.running = 0
        self._waiting: dict[int, str] = {}  # the visitor, by the ticket's number
        self._places: dict[int, int] = {}
        self._turns: Counter[str] = Counter()
        self._tickets = count()
        self._changed = threading.Condition()

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def pause(self, paused: bool) -> None:
        """Runs that are under way go on. The others keep their places."""
        with self._changed:
            self.paused = paused
            self._changed.notify_all()

    @contextmanager
    def turn(
        self, live: LiveRun, at_once: int, visitor: str = "", server: object = None
    ) -> Iterator[None]:
        """Runs without a visitor go in order. Runs for different servers never overlap."""
        self._wait(live, at_once, visitor, server)
        try:
            yield
        finally:
            with self._changed:
                self.running -= 1
                self._changed.notify_all()

    def _wait(self, live: LiveRun, at_once: int, visitor: str, server: object) -> None:
        with self._changed:
            ticket, told = next(self._tickets), None
            self._waiting[ticket] = visitor
            self._sort()
            try:
                while (
                    self.paused or self._places[ticket] > 1 or not self._has_room(at_once, server)
                ):
                    if live.snapshot.run.ending:
                        raise RunEndedError
                    if told != (told := (self.paused, self._places[ticket])):
                        key = "doing.paused" if self.paused else self._doing
                        live.progress(message(key, place=told[1]), None)
                    self._changed.wait(0.5)
                self.running += 1
                self._server = server
                self._turns[visitor] += 1
            finally:
                del self._waiting[ticket]
                self._sort()

    def _has_room(self, at_once: int, server: object) -> bool:
        return self.running == 0 or (self.running < at_once and server == self._server)

    def _sort(self) -> None:
        """A visitor's second ticket counts as if their first had had its turn."""
        turns, ranks = self._turns.copy(), []
        for ticket, visitor in self._waiting.items():
            ranks.append((turns[visitor], ticket))
            turns[visitor] += 1
        self._places = {ticket: place for place, (_, ticket) in enumerate(sorted(ranks), start=1)}
        self._changed.notify_all()
