"""An HTTP client that shows what it sends, and that another thread can hang up."""

import ipaddress
import socket
import ssl
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import httpx2

from core.models.settings import Endpoint

NO_KEY = "none"  # The SDK insists on a key, and would otherwise send the environment's.


class Connection:
    def __init__(
        self, endpoint: Endpoint, on_request: Callable[[bytes], None] = lambda body: None
    ) -> None:
        endpoint.check_key()
        self.closed = threading.Event()
        self._on_request = on_request
        self._sockets: list[socket.socket] = []
        self.client = httpx2.Client(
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
