"""What a visitor may do, from their role. Pages ask here, and so does the code that acts.

owner       whoever opens a plain server on its own machine, or by the owner's link
instructor  in a class, whoever came by the instructor's link
student     in a class, everyone else
guest       on a plain server everyone else, and on a public one everyone
"""

import ipaddress
from collections.abc import Mapping
from typing import Literal
from urllib.parse import urlsplit

from core.base.messages import LabError
from core.models.settings import variable

Role = Literal["owner", "instructor", "student", "guest"]
Right = Literal[
    "use_host_model",
    "choose_any_model",
    "use_own_key",
    "download",
    "search_the_web",
    "teach",
    "project",
    "hand_in",
]

# How the headers begin that proxies and tunnels add.
FORWARDING = ("forwarded", "x-forwarded-", "x-real-ip", "x-original-", "via", "cf-", "tailscale-")
HOSTS: tuple[Role, ...] = ("owner", "instructor")
WHO_MAY: dict[Right, tuple[Role, ...]] = {
    # The key in the environment, or the built-in model. A student queues for it, under a cap.
    "use_host_model": (*HOSTS, "student"),
    # Type a URL or a path, pick the built-in model, or look for servers on this machine.
    "choose_any_model": HOSTS,
    # Paste a key for a hosted provider that the app knows by name.
    "use_own_key": (*HOSTS, "student", "guest"),
    "download": HOSTS,
    "search_the_web": HOSTS,
    "teach": HOSTS,  # Open Instructor, and see what the class answered.
    "project": (*HOSTS, "guest"),
    "hand_in": ("student",),
}


def may(role: Role, right: Right, *, over_tls: bool = False) -> bool:
    if (role, right) == ("student", "use_own_key"):
        return over_tls  # On a classroom's shared network, anyone could read the key.
    return role in WHO_MAY[right]


def require(role: Role, right: Right, *, over_tls: bool = False) -> None:
    if not may(role, right, over_tls=over_tls):
        raise LabError("not_allowed")


def serves_guests() -> bool:
    """Any value but a plain no counts as yes, since a slip must not open the host's key."""
    return variable("RAG_LAB_PUBLIC").lower() not in ("", "0", "off", "false", "no")


def is_from_this_machine(address: str | None, headers: Mapping[str, str]) -> bool:
    """A proxy or a tunnel connects from loopback too, but the browser's headers give it away."""
    sent = {name.lower(): value for name, value in headers.items()}
    if any(name.startswith(FORWARDING) for name in sent):
        return False
    try:
        host = urlsplit(f"//{sent.get('host', 'localhost')}").hostname
        origin = urlsplit(sent.get("origin", "//localhost")).hostname
    except ValueError:
        return False
    return all(is_loopback(each or "") for each in (address or "localhost", host, origin))


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host == "localhost"
