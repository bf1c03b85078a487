import threading

import pytest

from core.running.specs import new_spec
from core.runs.live_run import LiveRun, RunEndedError
from core.runs.run_queue import RunQueue


@pytest.fixture
def line_up(settings):
    queue, went = RunQueue("doing.queued"), []

    def wait_in_line(name, at_once=1, **who):
        live = LiveRun(new_spec("Hi", settings))

        def work():
            try:
                with queue.turn(live, at_once, **who):
                    went.append(name)
            except RunEndedError:
                went.append(f"{name} left")

        seen, thread = live.snapshot, threading.Thread(target=work, daemon=True)
        thread.start()
        assert live.wait(seen, 60).doing.key == "doing.queued"
        return live, thread

    return queue, went, wait_in_line


def test_runs_go_in_the_order_in_which_they_came(line_up, settings):
    queue, went, wait_in_line = line_up
    with queue.turn(LiveRun(new_spec("Hi", settings)), 1):
        waiting = [wait_in_line(name) for name in ("ann", "bob", "cho")]
    for _, thread in waiting:
        thread.join(60)
    assert (went, queue.counts()) == (["ann", "bob", "cho"], {"running": 0, "waiting": 0})


def test_a_run_for_another_server_waits_and_a_stopped_one_leaves(line_up, settings):
    queue, went, wait_in_line = line_up
    with queue.turn(LiveRun(new_spec("Hi", settings)), 4, server="small"):
        stopped, leaving = wait_in_line("first", 4, server="large")
        _, staying = wait_in_line("second", 4, server="large")
        stopped.end("stopped")
        leaving.join(60)
        assert went == ["first left"]
    staying.join(60)
    assert went == ["first left", "second"]


def test_a_free_place_is_not_taken_from_an_earlier_run_for_another_server(line_up, settings):
    queue, went, wait_in_line = line_up
    with queue.turn(LiveRun(new_spec("Hi", settings)), 4, server="small"):
        waiting = [wait_in_line(name, 4, server=name) for name in ("large", "small")]
    for _, thread in waiting:
        thread.join(60)
    assert went == ["large", "small"]
