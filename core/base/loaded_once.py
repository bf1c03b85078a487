"""A cache for what takes much memory, such as a model."""

import threading
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import TypeVar

Loaded = TypeVar("Loaded")
MOST_KEPT = 16


def loaded_once(load: Callable[..., Loaded]) -> Callable[..., Loaded]:
    """With `functools.cache` alone, each thread that asks during the first load makes its own."""
    cached, lock = lru_cache(MOST_KEPT)(load), threading.Lock()

    def load_or_wait(*arguments: Hashable) -> Loaded:
        with lock:
            return cached(*arguments)

    return load_or_wait
