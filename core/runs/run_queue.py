"""Limits how many runs are under way at once, on the built-in server or a public one."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from core.base.messages import message
from core.runs.live_run import LiveRun, RunEndedError


class RunQueue:
    def __init__(self, doing: str) -> None:
        self._doing = doing  # the key of the sentence that a waiting run shows
        self._server: object = None  # what the runs that are under way use
        self.running = 0
        self._waiting: list[LiveRun] = []
        self._changed = threading.Condition()

    @contextmanager
    def turn(self, live: LiveRun, at_once: int, server: object = None) -> Iterator[None]:
        """Runs go in order. Runs for different servers never overlap."""
        self._wait(live, at_once, server)
        try:
            yield
        finally:
            with self._changed:
                self.running -= 1
                self._changed.notify_all()

    def _wait(self, live: LiveRun, at_once: int, server: object) -> None:
        with self._changed:
            self._waiting.append(live)
            told = None
            try:
                while self._waiting[0] is not live or not self._has_room(at_once, server):
                    if live.snapshot.run.ending:
                        raise RunEndedError
                    if told != (told := self._waiting.index(live) + 1):
                        live.progress(message(self._doing, place=told), None)
                    self._changed.wait(0.5)
                self.running += 1
                self._server = server
            finally:
                self._waiting.remove(live)
                self._changed.notify_all()

    def _has_room(self, at_once: int, server: object) -> bool:
        return self.running == 0 or (self.running < at_once and server == self._server)
