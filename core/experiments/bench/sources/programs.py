"""Ends what a program has started, also after the program itself has gone."""

import os
import signal
import sys
from contextlib import suppress

import psutil


def end_family(leader: int) -> None:
    """`leader` is a process that was started in a session of its own."""
    with suppress(psutil.Error):
        for child in psutil.Process(leader).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)
