"""Writes to the store. One that fails, as on a full disk, is kept and tried again."""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress

from core.base.log import log
from core.base.messages import LabError, Message


class Saver:
    """A full disk must not end a run or a page. They go on in memory, and `problem` says why."""

    def __init__(self) -> None:
        self.problem: Message | None = None
        self._waiting: dict[Hashable, Callable[[], object]] = {}
        self._lock = threading.RLock()

    def save(self, what: Hashable, write: Callable[[], object]) -> None:
        """It takes the place of a waiting write of the same thing, and follows the others."""
        with self._lock:
            self._waiting.pop(what, None)
            self.try_again()
            try:
                write()
            except LabError as error:
                log.warning("Work was not saved: %s", error.message.key)
                self._waiting[what], self.problem = write, error.message

    def try_again(self) -> None:
        """In their order, and only up to the first that fails again."""
        with self._lock, suppress(LabError):
            for what, write in list(self._waiting.items()):
                write()
                del self._waiting[what]
            self.problem = None
