import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.base.loaded_once import loaded_once


def test_thirty_who_ask_together_get_one_model():
    together = threading.Barrier(30)

    @loaded_once
    def load(name):
        time.sleep(0.05)  # The others ask meanwhile.
        return object()

    def ask(_):
        together.wait()
        return load("embedder")

    with ThreadPoolExecutor(30) as pool:
        assert len(set(pool.map(ask, range(30)))) == 1


def test_a_load_that_failed_is_tried_again():
    results = [0, 1]
    load = loaded_once(lambda: 1 / results.pop(0))
    with pytest.raises(ZeroDivisionError):
        load()
    assert load() == load() == 1
