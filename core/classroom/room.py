"""The class that this process serves, if it serves one."""

import ipaddress
import socket
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from core.base.messages import BadInputError, CapError, LabError, Message
from core.base.pinned_models import downloads
from core.classroom import ledger
from core.classroom.class_queue import ClassQueue
from core.classroom.database import ClassValues, take_over_from_the_store
from core.classroom.student_work import StudentWork
from core.course import current
from core.course.curriculum import lessons
from core.models.settings import variable
from core.runs.live_run import LiveRun

CLASS_TOKENS, VISITOR_TOKENS = 3_000_000, 100_000
# Problems that a student can do something about. Of the rest, only the instructor is told.
FOR_STUDENTS = ("problem.context_full", "problem.filtered", "problem.download_locked")
SWITCHES, REVEALED = ClassValues("switches"), ClassValues("revealed")


class Room:
    """All that can change is read from the database, where any process may have changed it."""

    def __init__(self, codes: ledger.Codes, caps: ledger.Caps, port: int) -> None:
        self.codes, self.port, self._own_caps = codes, port, caps
        self.id = str(SWITCHES.get("id", ""))  # A class that release 0.1 began has none.
        self.queue, self.work = ClassQueue("doing.in_line", port), StudentWork()

    @property
    def caps(self) -> ledger.Caps:
        return ledger.Caps(*SWITCHES.get("caps", self._own_caps))

    @property
    def builtin_is_open(self) -> bool:
        """To students. One run keeps a laptop busy for a minute."""
        return bool(SWITCHES.get("builtin_is_open"))

    @property
    def holds_results(self) -> bool:
        """Back from students, until the instructor reveals them."""
        return bool(SWITCHES.get("holds_results", True))

    @property
    def last_fault(self) -> Message | None:
        """Why the latest student's run failed, if it did."""
        return Message(**fault) if (fault := SWITCHES.get("fault")) else None

    def switch(self, name: str, is_on: bool) -> None:
        """Sets `paused`, `builtin_is_open` or `holds_results`."""
        SWITCHES[name] = is_on

    def hides(self, result: str) -> bool:
        """A lesson's, or that of one switch of Break it."""
        return self.holds_results and result not in REVEALED

    def reveal(self, result: str) -> None:
        REVEALED[result] = True

    def hide(self, results: Collection[str] | None = None) -> None:
        """All of them, unless some are named."""
        for result in REVEALED if results is None else results:
            del REVEALED[result]

    def share_course(self) -> None:
        """Makes this process's course the class's. Its results have not been revealed yet."""
        taught = {"id": current.course().id, "folder": str(current.course().folder)}
        if SWITCHES.get("course", taught)["id"] != taught["id"]:
            self.hide([lesson.page for lesson in lessons().values() if lesson.any_course])
        SWITCHES["course"] = taught

    def follow_course(self) -> None:
        """The instructor may have changed it in another process."""
        taught, own = SWITCHES.get("course"), current.course()
        if taught and taught["id"] != own.id:
            found = current.load(Path(taught["folder"]))
            current.teach(found)
            if found.id != taught["id"]:  # Its file has been edited since.
                self.share_course()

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
            with self.room.queue.turn(live, at_once, self.visitor):
                yield
            SWITCHES.pop("fault", None)
        except LabError as error:
            is_theirs = isinstance(error, CapError | BadInputError)
            if is_theirs or error.message.key in FOR_STUDENTS or live.snapshot.run.ending:
                raise
            SWITCHES["fault"] = error.message.model_dump()
            raise LabError("class_model_failed") from None

    def reserve(self, tokens: int) -> None:
        ledger.reserve(self.visitor, tokens, self.room.caps)

    def settle(self, difference: int) -> None:
        ledger.settle(self.visitor, difference)


_open: list[Room] = []


def current_room() -> Room | None:
    return _open[0] if _open else None


def open_room(port: int, *, new: bool = False, joins: bool = False) -> Room:
    """A process that `joins` a running class takes its caps and its course as they are."""
    caps = ledger.Caps(
        _cap("RAG_LAB_CLASS_TOKENS", CLASS_TOKENS), _cap("RAG_LAB_VISITOR_TOKENS", VISITOR_TOKENS)
    )
    take_over_from_the_store()
    room = Room(ledger.codes(new=new), caps, port)
    if not joins:
        SWITCHES["caps"] = caps
        room.share_course()
    _open[:] = [room]
    downloads.locked = True
    return room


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
    import psutil  # A server for one machine starts without it.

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
