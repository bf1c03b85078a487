"""Which processes serve the class. Keeps a second start from harming one that is running."""

import socket
from pathlib import Path

from filelock import FileLock, Timeout

from core.base.messages import BadInputError
from core.base.paths import data_folder

_held: list[FileLock] = []  # The system lets go of a lock however its process ends.
PATIENCE_SECONDS = 1  # Another process holds a free lock for a moment, to see whether it is.


def take_port(port: int, *, new_class: bool) -> bool:
    """Call it before anything is changed. Returns whether another process serves the class."""
    try:
        socket.create_server(("", port)).close()
    except OSError:
        raise BadInputError("port_taken", port=port) from None
    others = other_ports(port)
    if new_class and others:
        raise BadInputError("class_running", port=min(others))
    lock = FileLock(data_folder("locks") / f"class-{port}.lock", timeout=PATIENCE_SECONDS)
    try:
        lock.acquire()
    except Timeout:
        raise BadInputError("class_running", port=port) from None
    _held.append(lock)
    return bool(others)


def other_ports(own: int) -> set[int]:
    locks = data_folder("locks").glob("class-[0-9]*.lock")
    ports = {int(path.stem.removeprefix("class-")): path for path in locks}
    return {port for port, path in ports.items() if port != own and _is_held(path)}


def _is_held(path: Path) -> bool:
    try:
        with FileLock(path, timeout=0):
            return False
    except Timeout:
        return True
