"""Writes to the store. One that fails, as on a full disk, is kept and tried again."""

import threading
from collections.abc import Callable, Hashable

from core.base.log import log
from core.base.messages import LabError, Message


class Saver:
    """A full disk must not end a run or a page. They go on in memory, and `problem` says why."""

    def __init__(self) -> None:
        self.problem: Message | None = None
        self._waiting: dict[Hashable, Callable[[], None]] = {}
        self._lock = threading.RLock()

    def save(self, what: Hashable, write: Callable[[], None]) -> None:
        """It takes the place of a waiting write of the same thing."""
        with self._lock:
            if problem := self._attempt(what, write):
                log.warning("Work was not saved: %s", problem.key)
                self.problem = problem
            else:
                self.try_again()

    def try_again(self) -> None:
        """It stops at the first failure, so a disk that is still full costs one attempt."""
        with self._lock:
            if not any(self._attempt(*waiting) for waiting in list(self._waiting.items())):
                self.problem = None

    def _attempt(self, what: Hashable, write: Callable[[], None]) -> Message | None:
        self._waiting.pop(what, None)
        try:
            write()
        except LabError as error:
            self._waiting[what] = write  # Last in the queue, where it holds up no smaller one.
            return error.message
        return None
