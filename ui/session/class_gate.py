"""In a class, nothing is served without the class code: no page, no file, no websocket."""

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
from ui.session.cookie import is_over_tls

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
        room = current_room()
        if not room or scope["type"] == "lifespan" or _is_health_check(scope["path"]):
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        admitted = role_of(room, request.cookies.get(PASS))
        shown = request.query_params.get("instructor") or request.query_params.get("code")
        answer: ASGIApp = self.app
        if scope["type"] == "websocket":
            answer = self.app if admitted else WebSocketClose()
        elif role := role_of(room, shown):
            # An instructor who tries the join link stays the instructor.
            is_instructor = "instructor" in (role, admitted)
            answer = _let_in(
                request, room.codes.instructor if is_instructor else room.codes.student
            )
        elif not admitted:
            answer = _ask_for_the_code("room.wrong_code" if shown else "room.ask_code")
        return await answer(scope, receive, send)


def _is_health_check(path: str) -> bool:
    """A proxy may ask that without a code."""
    base = str(st.get_option("server.baseUrlPath")).strip("/")
    return path.lstrip("/") == f"{base}/_stcore/health".lstrip("/")


def _let_in(request: HTTPConnection, code: str) -> Response:
    """The code leaves the address bar, which may be on the projector."""
    query = request.url.remove_query_params(["instructor", "code"]).query
    # Relative, since a proxy may have taken a sub-path off the front.
    path = "./" + quote(request.scope["path"].rpartition("/")[2])
    response = RedirectResponse(f"{path}?{query}" if query else path, status_code=303)
    response.set_cookie(
        PASS, code, max_age=PASS_SECONDS, httponly=True, secure=is_over_tls(request)
    )
    return response


def _ask_for_the_code(key: str) -> Response:
    ask = "<br>".join(f'<span lang="{each}">{escape(text(key, each))}</span>' for each in LANGUAGES)
    enter = " / ".join(escape(text("room.enter", each)) for each in LANGUAGES)
    return HTMLResponse(PAGE.format(ask=ask, enter=enter), 403, {"cache-control": "no-store"})
