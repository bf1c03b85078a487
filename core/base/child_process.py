"""Work that cannot be interrupted runs in a child process, which can always be killed."""

import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TypeVar

from core.base.messages import BadInputError

Result = TypeVar("Result")
MAX_MEGABYTES, READING_SECONDS = 700, 300

_readers = threading.BoundedSemaphore(2)  # Each may take all the memory that it is allowed.


class StoppedError(Exception):
    """The child took too long or too much memory, or it crashed."""


class Child:
    """It starts with the first call, and again after it was stopped. It ends with the app."""

    process: subprocess.Popen[bytes] | None = None

    def call(self, seconds: float, function: Callable[..., Result], *arguments: object) -> Result:
        process = self.process = self.process or _start()
        assert process.stdin and process.stdout
        done = threading.Event()
        threading.Thread(target=_watch, args=(process.pid, seconds, done), daemon=True).start()
        try:
            pickle.dump((seconds, function, arguments), process.stdin)
            process.stdin.flush()
            outcome: Result | Exception = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            raise StoppedError from None
        finally:
            done.set()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.communicate()
        self.process = None


def read_in_child(
    read: Callable[[bytes, str], Result], data: bytes, name: str, seconds: float = READING_SECONDS
) -> Result:
    """A file of a few kilobytes can keep a library busy for hours, or fill the memory."""
    with _readers, closing(Child()) as child, suppress(StoppedError):
        return child.call(seconds, read, data, name)
    raise BadInputError("too_hard_to_read", file=name, seconds=seconds, limit=MAX_MEGABYTES)


def end_family(leader: int) -> None:
    """Ends what a program has started, also after it has gone. It must have its own session."""
    import psutil

    with suppress(psutil.Error):
        for child in psutil.Process(leader).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def _start() -> subprocess.Popen[bytes]:
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    paths = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=paths)


def _watch(pid: int, seconds: float, done: threading.Event) -> None:
    import psutil  # Here, so that the first page does not wait for it.

    deadline = time.monotonic() + seconds
    with suppress(psutil.Error):
        while not done.wait(0.05):
            # On Windows the child is only a launcher, and its own child does the work.
            family = [process := psutil.Process(pid), *process.children()]
            size = sum(each.memory_info().rss for each in family)
            if time.monotonic() > deadline or size > MAX_MEGABYTES * 10**6:
                for each in reversed(family):
                    each.kill()
                return


def _be_the_child() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not spoil a reply.
    while True:  # until the input closes
        seconds, function, arguments = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(seconds, exit=True)  # in case the app has died
        try:
            outcome = function(*arguments)
        except MemoryError:
            raise
        except Exception as error:
            outcome = error
        pickle.dump(outcome, replies)
        replies.flush()
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    _be_the_child()
