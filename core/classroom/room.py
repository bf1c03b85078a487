"""The class that this process serves, if it serves one."""

import ipaddress
import socket
from collections import Counter, defaultdict
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import NamedTuple

import psutil

from core.base.messages import BadInputError
from core.base.pinned_models import downloads
from core.classroom import ledger
from core.classroom.request_queue import RequestQueue
from core.models.settings import variable
from core.runs.live_run import LiveRun
from core.runs.spec import ToolSpec

CLASS_TOKENS, VISITOR_TOKENS = 3_000_000, 100_000


class HandedIn(NamedTuple):
    """A student's question, or their tools, for the instructor to run."""

    question: str = ""
    tools: tuple[ToolSpec, ...] = ()


@dataclass
class Room:
    codes: ledger.Codes
    caps: ledger.Caps
    port: int
    line: RequestQueue = field(default_factory=RequestQueue)
    builtin_is_open: bool = False  # to students. One run keeps a laptop busy for a minute.
    # Each visitor has one of each kind, and one vote in each lesson. Both stay in memory.
    handed_in: dict[tuple[str, bool], HandedIn] = field(default_factory=dict)
    votes: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))

    def tally(self, lesson: str) -> Counter[str]:
        return Counter(list(self.votes.get(lesson, {}).values()))

    def join_links(self) -> list[str]:
        """One for each network that this machine is on, the likeliest first."""
        public = variable("RAG_LAB_PUBLIC_URL")
        bases = [public] if public else [f"http://{host}:{self.port}" for host in _hosts()]
        return [f"{base.rstrip('/')}/?code={self.codes.student}" for base in bases]


@dataclass(frozen=True)
class StudentSeat:
    """Settings with a seat wait their turn, and pay for each request."""

    room: Room
    visitor: str

    def turn(self, live: LiveRun, at_once: int) -> AbstractContextManager[None]:
        return self.room.line.turn(self.visitor, live, at_once)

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
    _open[:] = [Room(ledger.codes(new=new), caps, port)]
    downloads.locked = True
    return _open[0]


def _cap(name: str, default: int) -> int:
    value = variable(name).replace(",", "").replace("_", "") or str(default)
    if not (value.isdecimal() and len(value) < 16):
        raise BadInputError("bad_cap", variable=name, value=variable(name))
    return int(value)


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
