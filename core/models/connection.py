"""An HTTP client that shows what it sends, and that another thread can hang up."""

import ipaddress
import re
import socket
import ssl
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import httpx2

from core.base.messages import BadInputError
from core.models.providers import HOSTED, clean_key, name_at, same_server
from core.models.settings import OPENAI_URL, Endpoint, variable

NO_KEY = "none"  # The SDK insists on a key, and would otherwise send the environment's.
ABOUT_THE_MODEL = re.compile(rb"\bmodel[ _]|\bmodels/\S+ is not|No endpoints", re.I)


class EitherAddress(httpx2.Client):
    """Whether a server's address ends in /v1 is easy to get wrong, so the other form is tried."""

    def __init__(self, url: str, **options: Any) -> None:
        super().__init__(**options)
        self._given = httpx2.URL(url).path.rstrip("/")
        self._other = self._given[:-3] if self._given.endswith("/v1") else f"{self._given}/v1"
        self._right = self._given if name_at(url) in HOSTED else None

    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        path = request.url.path
        if not path.startswith(f"{self._given}/"):
            return super().send(request, **options)

        def send_to(base: str) -> httpx2.Response:
            request.url = request.url.copy_with(path=base + path.removeprefix(self._given))
            return super(EitherAddress, self).send(request, **options)

        if self._right is not None:
            return send_to(self._right)
        first, self._right = send_to(self._given), self._given
        if not _has_no_such_path(first):
            return first
        second = send_to(self._other)
        if second.status_code in (*range(200, 405), 422, 429) and not _has_no_such_path(second):
            self._right = self._other
            return second
        second.close()
        return first


class Connection:
    def __init__(
        self, endpoint: Endpoint, on_request: Callable[[bytes], None] = lambda body: None
    ) -> None:
        endpoint.check_key()
        self.closed = threading.Event()
        self._on_request = on_request
        self._sockets: list[socket.socket] = []
        self._key, self._withheld = endpoint.key or NO_KEY, _headers_meant_for_others(endpoint)
        is_remote = not _is_local(endpoint)  # A school's proxy cannot reach this machine.
        try:
            self.client = EitherAddress(
                endpoint.url,
                event_hooks={"request": [self._before]},
                trust_env=is_remote,
                proxy=(is_remote and variable("OPENAI_PROXY")) or None,
                verify=_certificates(),
                follow_redirects=True,
            )
        except (ValueError, ImportError, httpx2.InvalidURL):  # SOCKS needs another package.
            raise BadInputError("bad_proxy") from None

    def close(self) -> None:
        """Closing a client does not wake a thread that waits for a reply; shutdown() does."""
        self.closed.set()
        for connected in self._sockets:
            with suppress(OSError):
                connected.shutdown(socket.SHUT_RDWR)
        self.client.close()

    def _before(self, request: httpx2.Request) -> None:
        for name in self._withheld:
            if request.headers.pop(name, None) and name == "authorization":
                request.headers[name] = f"Bearer {self._key}"
        request.extensions["trace"] = self._keep_socket
        self._on_request(request.read())

    def _keep_socket(self, stage: str, details: dict[str, Any]) -> None:
        if stage.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._sockets.append(details["return_value"].get_extra_info("socket"))
            if self.closed.is_set():
                self.close()


def _headers_meant_for_others(endpoint: Endpoint) -> list[str]:
    """The SDK adds them from the environment, whatever the server and whoever's the key."""
    account = ["openai-organization", "openai-project"]
    url, key = variable("OPENAI_BASE_URL") or OPENAI_URL, clean_key(variable("OPENAI_API_KEY"))
    if same_server(endpoint.url, url) and endpoint.key == key:
        return [] if name_at(url) == "openai" else account
    custom = variable("OPENAI_CUSTOM_HEADERS").lower().splitlines()
    return account + [line.partition(":")[0].strip() for line in custom]


def _has_no_such_path(response: httpx2.Response) -> bool:
    """A 404 can also be about the model."""
    return response.status_code in (404, 405) and not ABOUT_THE_MODEL.search(response.read())


@cache
def _certificates() -> ssl.SSLContext:
    """Reading them anew would cost each run 30 ms."""
    return httpx2.create_ssl_context()


def _is_local(endpoint: Endpoint) -> bool:
    host = urlsplit(endpoint.url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
