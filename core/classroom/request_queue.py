"""A fair queue for live runs: whoever has had the fewest turns goes first."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from core.base.messages import message
from core.runs.live_run import LiveRun, RunEndedError


class RequestQueue:
    def __init__(self) -> None:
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
    def turn(self, visitor: str, live: LiveRun, at_once: int) -> Iterator[None]:
        self._wait(visitor, live, at_once)
        try:
            yield
        finally:
            with self._changed:
                self.running -= 1
                self._changed.notify_all()

    def _wait(self, visitor: str, live: LiveRun, at_once: int) -> None:
        with self._changed:
            ticket, told = next(self._tickets), None
            self._waiting[ticket] = visitor
            self._sort()
            try:
                while self.paused or self._places[ticket] > 1 or self.running >= at_once:
                    if live.snapshot.run.ending:
                        raise RunEndedError
                    if told != (told := (self.paused, self._places[ticket])):
                        key = "doing.paused" if self.paused else "doing.in_line"
                        live.progress(message(key, place=told[1]), None)
                    self._changed.wait(0.5)
                self.running += 1
                self._turns[visitor] += 1
            finally:
                del self._waiting[ticket]
                self._sort()

    def _sort(self) -> None:
        """A visitor's second ticket counts as if their first had had its turn."""
        turns, ranks = self._turns.copy(), []
        for ticket, visitor in self._waiting.items():
            ranks.append((turns[visitor], ticket))
            turns[visitor] += 1
        self._places = {ticket: place for place, (_, ticket) in enumerate(sorted(ranks), start=1)}
        self._changed.notify_all()
