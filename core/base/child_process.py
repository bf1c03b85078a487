"""Work that cannot be interrupted runs in a child process, which can always be killed."""

import faulthandler
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

import psutil

from core.base.messages import BadInputError

Result = TypeVar("Result")
MAX_MEGABYTES, READING_SECONDS = 700, 300

_readers = threading.BoundedSemaphore(2)  # Each may take all the memory that it is allowed.


@contextmanager
def watching(child: subprocess.Popen[bytes], seconds: float) -> Iterator[None]:
    """Kills the child if it takes too long or too much memory before the block ends."""
    deadline, done = time.monotonic() + seconds, threading.Event()

    def watch() -> None:
        with suppress(psutil.Error):
            while not done.wait(0.05):
                # On Windows the child is only a launcher, and its own child does the work.
                family = [process := psutil.Process(child.pid), *process.children()]
                size = sum(each.memory_info().rss for each in family)
                if time.monotonic() > deadline or size > MAX_MEGABYTES * 10**6:
                    for each in reversed(family):
                        each.kill()
                    return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def read_in_child(
    read: Callable[[bytes, str], Result], data: bytes, name: str, seconds: float = READING_SECONDS
) -> Result:
    """A file of a few kilobytes can keep a library busy for hours, or fill the memory."""
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with (
        _readers,
        subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=variables
        ) as child,
        watching(child, seconds),
    ):
        reply, _ = child.communicate(pickle.dumps((read, data, name, seconds)))
    if child.returncode:
        raise BadInputError("too_hard_to_read", file=name, seconds=seconds, limit=MAX_MEGABYTES)
    outcome: Result | Exception = pickle.loads(reply)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _be_the_child() -> None:
    with os.fdopen(os.dup(1), "wb") as reply:
        os.dup2(2, 1)  # What a library prints must not spoil the reply.
        try:
            read, data, name, seconds = pickle.load(sys.stdin.buffer)
            faulthandler.dump_traceback_later(seconds, exit=True)  # in case the app has died
            pickle.dump(read(data, name), reply)
        except MemoryError:
            raise
        except Exception as error:
            pickle.dump(error, reply)


if __name__ == "__main__":
    _be_the_child()
