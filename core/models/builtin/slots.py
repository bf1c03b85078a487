"""Gives each run a place on the built-in server, for the whole run.

llama.cpp calls a place a slot. Each remembers the last prompt that it read, so steps of two runs
in one slot would push each other out, and a run starts fastest where a similar one has been.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from core.models.settings import Settings
from core.runs.live_run import LiveRun
from core.runs.run_queue import RunQueue
from core.runs.spec import RunSpec


class Slots:
    def __init__(self) -> None:
        self._queue = RunQueue("doing.queued")
        self._choosing = threading.Lock()
        self._busy: set[int] = set()
        self._last: dict[int, RunSpec] = {}

    @contextmanager
    def occupy(self, live: LiveRun, settings: Settings) -> Iterator[int]:
        spec, server = (
            live.snapshot.run.spec,
            f"{settings.gguf or settings.model} {settings.at_once}",
        )
        with self._queue.turn(live, settings.at_once, server=server):
            with self._choosing:
                free = (slot for slot in range(settings.at_once) if slot not in self._busy)
                slot = max(free, key=lambda slot: _likeness(self._last.get(slot), spec))
                self._last[slot] = spec
                self._busy.add(slot)
            try:
                yield slot
            finally:
                self._busy.remove(slot)


def _likeness(last: RunSpec | None, spec: RunSpec) -> list[bool]:
    """In the order in which a prompt is read."""
    parts = ("prompt", "tools", "question")
    return [getattr(last, part, None) == getattr(spec, part) for part in parts]
