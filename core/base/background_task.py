"""Slow work other than a run, such as indexing, in a thread that a page can look in on."""

import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from typing import Generic, TypeVar

from core.base.log import log_failure
from core.base.messages import LabError, Message, Notice, Progress, message, storage_error

Result = TypeVar("Result")


class CancelledError(Exception):
    """Raised in the task's thread when it next reports progress."""


class Task(Generic[Result]):
    def __init__(self, work: Callable[[Progress], Result]) -> None:
        self.status: tuple[Message, float | None] = (message("doing.preparing"), None)
        self.notices: list[Message] = []
        self.result: Result | None = None
        self.problem: Message | None = None
        self.cancelled = False
        self._thread = threading.Thread(  # It may download only what its starter may.
            target=copy_context().run, args=(self._work, work), name="task", daemon=True
        )
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def cancel(self) -> None:
        self.cancelled = True

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)

    def _work(self, work: Callable[[Progress], Result]) -> None:
        try:
            with suppress(CancelledError):
                self.result = work(self._progress)
        except LabError as error:
            self.problem = error.message
        except OSError as error:
            self.problem = storage_error(error).message
        except Exception as error:  # Its text may quote a key.
            log_failure("A task", error)
            self.problem = message("problem.internal", cause=type(error).__name__)

    def _progress(self, doing: Message, share: float | None) -> None:
        if self.cancelled:
            raise CancelledError
        if isinstance(doing, Notice):
            self.notices.append(doing)
        else:
            self.status = (doing, share)
