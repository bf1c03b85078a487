"""The class that this process serves, if it serves one."""

import ipaddress
import socket
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import psutil

from core.base.messages import BadInputError, CapError, LabError, Message
from core.base.pinned_models import downloads
from core.classroom import ledger
from core.classroom.student_work import TOPICS, HandedIn, StudentWork
from core.models.settings import variable
from core.runs.live_run import LiveRun
from core.runs.run_queue import RunQueue
from core.visitors.kept import Kept, class_values

CLASS_TOKENS, VISITOR_TOKENS = 3_000_000, 100_000
# Problems that a student can do something about. Of the rest, only the instructor is told.
FOR_STUDENTS = ("problem.context_full", "problem.filtered", "problem.download_locked")


@dataclass
class Room:
    codes: ledger.Codes
    caps: ledger.Caps
    port: int
    line: RunQueue = field(default_factory=lambda: RunQueue("doing.in_line"))
    builtin_is_open: bool = False  # to students. One run keeps a laptop busy for a minute.
    holds_results: bool = True  # back from students, until the instructor reveals them
    work: StudentWork = field(default_factory=StudentWork)
    last_fault: Message | None = None  # why the latest student's run failed, if it did
    _switches: Kept = field(default_factory=lambda: class_values("switches"))
    _revealed: Kept = field(default_factory=lambda: class_values("revealed"))

    def __post_init__(self) -> None:
        for name, is_on in self._switches.items():
            self.switch(name, is_on)

    def switch(self, name: str, is_on: bool) -> None:
        """Set `paused`, `builtin_is_open` or `holds_results`, for after a restart too."""
        self._switches[name] = is_on
        if name == "paused":
            self.line.pause(is_on)
        else:
            setattr(self, name, is_on)

    def hides(self, lesson: str) -> bool:
        return self.holds_results and lesson not in self._revealed

    def reveal(self, lesson: str) -> None:
        self._revealed[lesson] = True

    def reveal_only(self, lessons: Collection[str]) -> None:
        """With none, every result is hidden again."""
        for lesson in set(self._revealed).difference(lessons):
            del self._revealed[lesson]
        self._revealed.update(dict.fromkeys(lessons, True))

    @property
    def handed_in(self) -> dict[tuple[str, bool], HandedIn]:
        return self.work.handed_in()

    def join_links(self) -> list[str]:
        return [f"{site}/?code={self.codes.student}" for site in addresses(self.port)]


@dataclass(frozen=True)
class StudentSeat:
    """Settings with a seat wait their turn, and pay for each request."""

    room: Room
    visitor: str

    @contextmanager
    def turn(self, live: LiveRun, at_once: int) -> Iterator[None]:
        try:
            with self.room.line.turn(live, at_once, self.visitor):
                yield
            self.room.last_fault = None
        except LabError as error:
            is_theirs = isinstance(error, CapError | BadInputError)
            if is_theirs or error.message.key in FOR_STUDENTS or live.snapshot.run.ending:
                raise
            self.room.last_fault = error.message
            raise LabError("class_model_failed") from None

    def reserve(self, tokens: int) -> None:
        ledger.reserve(self.visitor, tokens, self.room.caps)

    def settle(self, difference: int) -> None:
        ledger.settle(self.visitor, difference)


_open: list[Room] = []


def current_room() -> Room | None:
    return _open[0] if _open else None


def open_room(port: int, *, new: bool = False) -> Room:
    caps = ledger.Caps(
        _cap("RAG_LAB_CLASS_TOKENS", CLASS_TOKENS), _cap("RAG_LAB_VISITOR_TOKENS", VISITOR_TOKENS)
    )
    if new:
        for topic in TOPICS:
            class_values(topic).clear()
    _open[:] = [Room(ledger.codes(new=new), caps, port)]
    downloads.locked = True
    return _open[0]


def _cap(name: str, default: int) -> int:
    value = variable(name).replace(",", "").replace("_", "") or str(default)
    if not (value.isdecimal() and len(value) < 16):
        raise BadInputError("bad_cap", variable=name, value=variable(name))
    return int(value)


def addresses(port: int, hosts: Sequence[str] = ()) -> list[str]:
    """Where others find the app: one for each network that it is on, the likeliest first."""
    public = variable("RAG_LAB_PUBLIC_URL").rstrip("/")
    return [public] if public else [f"http://{host}:{port}" for host in hosts or _hosts()]


def _hosts() -> list[str]:
    stats = psutil.net_if_stats()
    found = [
        ipaddress.ip_address(each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in stats and stats[name].isup
    ]
    usable = [str(ip) for ip in found if not (ip.is_loopback or ip.is_link_local)]
    # 172.x is usually a container's network, which no student is on.
    return sorted(usable, key=lambda host: host.startswith("172.")) or ["127.0.0.1"]
