"""Keeps a second start from harming a class that is running."""

import socket

from filelock import FileLock, Timeout

from core.base.messages import BadInputError
from core.base.paths import data_folder

_held: list[FileLock] = []  # The system lets go of a lock however its process ends.


def take_port(port: int, *, new_class: bool) -> None:
    """Call it before anything is changed. A class on another port shares this one's tokens."""
    try:
        socket.create_server(("", port)).close()
    except OSError:
        raise BadInputError("port_taken", port=port) from None
    own = data_folder("locks") / f"class-{port}.lock"
    for path in {own, *(own.parent.glob("class-*.lock") if new_class else ())}:
        lock = FileLock(path, timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise BadInputError("class_running", port=path.stem.removeprefix("class-")) from None
        if path == own:
            _held.append(lock)
        else:
            lock.release()
