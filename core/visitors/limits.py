"""What a guest may use up: each one, and all together.

A guest can become a new guest at will, so it is the limits for all that protect the host.
"""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from core.base.messages import CapError, LabError
from core.base.pinned_models import downloads
from core.runs.live_run import LiveRun
from core.runs.run_queue import RunQueue

GUEST = "guest-"  # begins a guest's id, so that nobody else's data is ever limited or expired
FILE_MEGABYTES = 5
READING_SECONDS = 30  # for one file
RUNS_KEPT = 20
RUNS_AT_ONCE = 16
EXPIRY_HOURS = 24
HOUR_SECONDS = 3600


@dataclass
class Limit:
    name: str  # hosting.toml has a sentence for NAME_each, and one for NAME_in_all
    each: int
    in_all: int

    def check(self, own: float, in_all: float) -> None:
        if own > self.each:
            raise CapError(f"{self.name}_each", limit=self.each)
        if in_all > self.in_all:
            raise CapError(f"{self.name}_in_all")


@dataclass
class HourlyLimit(Limit):
    _uses: deque[tuple[float, str]] = field(default_factory=deque)  # when and who, oldest first
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def spend(self, visitor: str) -> None:
        with self._lock:
            now = time.monotonic()
            while self._uses and self._uses[0][0] <= now - HOUR_SECONDS:
                self._uses.popleft()
            own = sum(who == visitor for _, who in self._uses)
            self.check(own + 1, len(self._uses) + 1)
            self._uses.append((now, visitor))


STORED = Limit("stored", 20, 500)  # megabytes of runs, answers and typed text
UPLOADED = Limit("uploaded", 15, 500)  # megabytes
FILE_JOBS = HourlyLimit("file_jobs", 30, 300)  # files read, and indexes built
REQUESTS = HourlyLimit("requests", 600, 6000)  # to a model

queue = RunQueue("doing.server_busy")


def is_guest(visitor: str) -> bool:
    return visitor.startswith(GUEST)


@dataclass(frozen=True)
class OwnKeySeat:
    """A guest or a student who pays with their own key still uses the host's threads."""

    visitor: str

    @contextmanager
    def turn(self, live: LiveRun, at_once: int) -> Iterator[None]:
        if live.snapshot.run.spec.model.provider == "builtin":
            raise LabError("not_allowed")
        downloads.for_guest.set(True)  # in the run's own thread
        with queue.turn(live, RUNS_AT_ONCE):
            yield

    def reserve(self, tokens: int) -> None:
        REQUESTS.spend(self.visitor)

    def settle(self, difference: int) -> None:
        """Their tokens are between them and their provider."""
