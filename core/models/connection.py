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

from core.models.providers import HOSTED, name_at
from core.models.settings import Endpoint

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
        self.client = EitherAddress(
            endpoint.url,
            event_hooks={"request": [self._before]},
            # A school's proxy cannot reach a server on this machine.
            trust_env=not _is_local(endpoint),
            verify=_certificates(),
            follow_redirects=True,
        )

    def close(self) -> None:
        """Closing a client does not wake a thread that waits for a reply; shutdown() does."""
        self.closed.set()
        for connected in self._sockets:
            with suppress(OSError):
                connected.shutdown(socket.SHUT_RDWR)
        self.client.close()

    def _before(self, request: httpx2.Request) -> None:
        request.extensions["trace"] = self._keep_socket
        self._on_request(request.read())

    def _keep_socket(self, stage: str, details: dict[str, Any]) -> None:
        if stage.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._sockets.append(details["return_value"].get_extra_info("socket"))
            if self.closed.is_set():
                self.close()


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
