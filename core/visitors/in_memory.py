"""The visitors who are in memory. The rest are only in the store, and come back from it."""

import threading
import time
from collections.abc import Callable, Iterator
from typing import Generic, Protocol, TypeVar
from weakref import WeakValueDictionary

IDLE_SECONDS = 2 * 3600
MOST_IN_MEMORY = 300


class Worker(Protocol):
    @property
    def busy(self) -> bool:
        """Something that they started is still running."""


Person = TypeVar("Person", bound=Worker)


class InMemory(Generic[Person]):
    """One who is let go lives on while a tab of theirs is open, so two tabs never get two."""

    def __init__(self) -> None:
        self._alive: WeakValueDictionary[str, Person] = WeakValueDictionary()
        self._recent: dict[str, tuple[float, Person]] = {}  # and when last seen, longest idle first
        self._lock = threading.RLock()

    def __len__(self) -> int:
        return len(self._alive)

    def __iter__(self) -> Iterator[Person]:
        with self._lock:
            return iter(list(self._alive.values()))

    def see(self, visitor: str, make: Callable[[], Person]) -> Person:
        with self._lock:
            person = self._alive[visitor] = self._alive.get(visitor) or make()
            self._recent.pop(visitor, None)
            self._recent[visitor] = (time.monotonic(), person)
            if len(self._recent) > MOST_IN_MEMORY:
                self.let_go()
            return person

    def let_go(self, idle_seconds: float = IDLE_SECONDS) -> None:
        """Of those who have been idle this long, and of the longest idle of too many."""
        with self._lock:
            for visitor, (seen, person) in list(self._recent.items()):
                if len(self._recent) <= MOST_IN_MEMORY and time.monotonic() - seen < idle_seconds:
                    break
                if not person.busy:
                    del self._recent[visitor]
