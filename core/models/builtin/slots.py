"""Gives each run a place on the built-in server, for the whole run.

llama.cpp calls a place a slot. Each remembers the last prompt that it read, so steps of two runs
in one slot would push each other out, and a run starts fastest where a similar one has been.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from core.base.messages import Progress, message
from core.models.settings import Settings
from core.runs.spec import RunSpec


class Slots:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._server: object = None  # what the busy slots belong to
        self._busy: set[int] = set()
        self._last: dict[int, RunSpec] = {}

    @contextmanager
    def take(self, spec: RunSpec, settings: Settings, progress: Progress) -> Iterator[int]:
        server = (settings.gguf or settings.model, settings.at_once)
        with self._changed:
            while self._busy and (server != self._server or len(self._busy) == settings.at_once):
                progress(message("doing.queued"), None)
                self._changed.wait(0.2)
            free = (slot for slot in range(settings.at_once) if slot not in self._busy)
            slot = max(free, key=lambda slot: _likeness(self._last.get(slot), spec))
            self._server, self._last[slot] = server, spec
            self._busy.add(slot)
        try:
            yield slot
        finally:
            with self._changed:
                self._busy.remove(slot)
                self._changed.notify_all()


def _likeness(last: RunSpec | None, spec: RunSpec) -> list[bool]:
    """In the order in which a prompt is read."""
    parts = ("prompt", "tools", "question")
    return [getattr(last, part, None) == getattr(spec, part) for part in parts]
