"""In a class, nothing is served without the class code: no page, no file, no websocket.

A plain server lets everyone in, and takes the code of the owner's link in the same way.
"""

import secrets
from html import escape
from typing import Literal
from urllib.parse import quote

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from core.base.texts import LANGUAGES, text
from core.classroom.room import Room, current_room
from core.visitors.roles import serves_guests
from ui.session.cookie import is_over_tls
from ui.session.owner import OWNER_PASS, is_owner_code, keep_owner_code, owner_code

PASS = "rag_lab_class"
PASS_SECONDS = 30 * 24 * 3600
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Agentic RAG Lab</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<style>body, input, button {{ font: 1.2rem/1.6 sans-serif }}
main {{ margin: 15vh auto; width: 20rem }} input {{ width: 10rem }}</style>
<main><h1>Agentic RAG Lab</h1><form>
<p><label for="code">{ask}</label></p>
<input id="code" name="code" autofocus autocomplete="off"> <button>{enter}</button></form></main>"""


def role_of(room: Room, code: object) -> Literal["instructor", "student"] | None:
    given = str(code).strip().encode(errors="replace")
    if secrets.compare_digest(given, room.codes.instructor.encode()):
        return "instructor"
    return "student" if secrets.compare_digest(given.upper(), room.codes.student.encode()) else None


class ClassDoor:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = None
        if scope["type"] != "lifespan" and not _is_health_check(scope["path"]):
            room, request = current_room(), HTTPConnection(scope)
            answer = _at_a_class(room, request) if room else _for_the_owner(request)
        return await (answer or self.app)(scope, receive, send)


def _at_a_class(room: Room, request: HTTPConnection) -> ASGIApp | None:
    """None lets the request through."""
    admitted = role_of(room, request.cookies.get(PASS))
    if request.scope["type"] == "websocket":
        return None if admitted else WebSocketClose()
    shown = request.query_params.get("instructor") or request.query_params.get("code")
    if role := role_of(room, shown):
        # An instructor who tries the join link stays the instructor.
        code = room.codes.instructor if "instructor" in (role, admitted) else room.codes.student
        return _let_in(request, PASS, code)
    return None if admitted else _ask_for_the_code("room.wrong_code" if shown else "room.ask_code")


def _for_the_owner(request: HTTPConnection) -> ASGIApp | None:
    is_shown = request.scope["type"] == "http" and is_owner_code(request.query_params.get("owner"))
    if not is_shown or serves_guests():
        return None
    keep_owner_code()
    return _let_in(request, OWNER_PASS, owner_code())


def _is_health_check(path: str) -> bool:
    """A proxy may ask that without a code."""
    base = str(st.get_option("server.baseUrlPath")).strip("/")
    return path.lstrip("/") == f"{base}/_stcore/health".lstrip("/")


def _let_in(request: HTTPConnection, cookie: str, code: str) -> Response:
    """The code leaves the address bar, which may be on the projector."""
    query = request.url.remove_query_params(["instructor", "code", "owner"]).query
    # Relative, since a proxy may have taken a sub-path off the front.
    path = "./" + quote(request.scope["path"].rpartition("/")[2])
    response = RedirectResponse(f"{path}?{query}" if query else path, status_code=303)
    response.set_cookie(
        cookie, code, max_age=PASS_SECONDS, httponly=True, secure=is_over_tls(request)
    )
    return response


def _ask_for_the_code(key: str) -> Response:
    ask = "<br>".join(f'<span lang="{each}">{escape(text(key, each))}</span>' for each in LANGUAGES)
    enter = " / ".join(escape(text("room.enter", each)) for each in LANGUAGES)
    return HTMLResponse(PAGE.format(ask=ask, enter=enter), 403, {"cache-control": "no-store"})
