"""A visitor is a random cookie, so their runs outlive a reload without any account."""

import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "rag_lab_visitor"
YEAR_SECONDS = 365 * 24 * 3600


def new_id() -> str:
    return secrets.token_hex(16)


def is_id(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch("[0-9a-f]{32}", value))


def is_over_tls(request: HTTPConnection) -> bool:
    return "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))


class VisitorCookie:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or is_id(HTTPConnection(scope).cookies.get(COOKIE)):
            return await self.app(scope, receive, send)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # Only with the page itself: its scripts load side by side, and would each get one.
                if message["status"] == 304 or "text/html" in headers.get("content-type", ""):
                    flags = f"Path=/; Max-Age={YEAR_SECONDS}; HttpOnly; SameSite=Lax"
                    flags += "; Secure" * is_over_tls(HTTPConnection(scope))
                    headers.append("set-cookie", f"{COOKIE}={new_id()}; {flags}")
            await send(message)

        return await self.app(scope, receive, send_with_cookie)
