"""A visitor who speaks Streamlit's websocket protocol, as its own front end does."""

import asyncio
import json
import re
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import httpx2
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets import ConnectionClosed, Subprotocol, connect

TOKEN = re.compile(rb"tok(\d+)x")
PATIENCE_SECONDS = 300


class Visitor:
    def __init__(self) -> None:
        self.widgets: dict[str, tuple[str, str]] = {}  # by key: the id, and its fragment
        self.seen: dict[int, float] = {}  # when each token first arrived
        self.pages_drawn, self.page, self.query = 0, "", ""
        self._changed, self._is_drawing = asyncio.Event(), False
        self._timers: dict[str, asyncio.Task[None]] = {}

    async def join(self, link: str, transport: httpx2.AsyncHTTPTransport) -> None:
        client = httpx2.AsyncClient(transport=transport, follow_redirects=True, timeout=120)
        address = (await client.get(link)).url
        self.socket = await connect(
            f"ws://{address.host}:{address.port}/_stcore/stream",
            subprotocols=[Subprotocol("streamlit")],
            additional_headers={"cookie": "; ".join(map("=".join, client.cookies.items()))},
            proxy=None,
            open_timeout=120,
            ping_interval=None,
        )
        self._listener = asyncio.create_task(self._listen())
        self._listener.add_done_callback(lambda _: self._changed.set())
        await self.redraw()

    async def leave(self) -> None:
        await self.socket.close()
        await self._listener

    async def redraw(self, *states: WidgetState, page_name: str = "") -> None:
        before = self.pages_drawn
        await self._send(states, page_name=page_name)
        await self.until(lambda: self.pages_drawn > before)

    async def click(self, key: str) -> None:
        await self.redraw(WidgetState(id=self.widgets[key][0], trigger_value=True))

    async def submit(self, field: str, text: str) -> None:
        button = next(found for key, found in self.widgets.items() if "submit" in key.lower())
        typed = WidgetState(id=self.widgets[field][0], string_value=text)
        await self._send((typed, WidgetState(id=button[0], trigger_value=True)), button[1])

    async def until(self, happened: Callable[[], bool]) -> None:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not happened():
                if self._listener.done():
                    raise ConnectionError from self._listener.exception()
                self._changed.clear()
                await self._changed.wait()

    async def _send(self, states: Any, fragment: str = "", **fields: Any) -> None:
        message = BackMsg()
        state = message.rerun_script
        state.query_string, state.fragment_id = self.query, fragment
        state.page_script_hash = "" if fields.get("page_name") else self.page
        state.MergeFrom(type(state)(**fields))
        state.widget_states.widgets.extend(states)
        await self.socket.send(message.SerializeToString())

    async def _listen(self) -> None:
        with suppress(ConnectionClosed):
            async for data in self.socket:
                assert isinstance(data, bytes)
                for number in TOKEN.findall(data):
                    self.seen.setdefault(int(number), time.perf_counter())
                self._read(ForwardMsg.FromString(data))
                self._changed.set()

    def _read(self, message: ForwardMsg) -> None:
        kind = message.WhichOneof("type")
        if kind == "navigation":  # Only a whole page's run sends it, and that ends the timers.
            while self._timers:
                self._timers.popitem()[1].cancel()
            self.page = message.navigation.page_script_hash
        elif kind == "page_info_changed":
            self.query = message.page_info_changed.query_string
        elif kind == "session_status_changed":
            self._is_drawing = message.session_status_changed.script_is_running
        elif kind == "script_finished":
            self.pages_drawn += message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
        elif kind == "delta" and (name := message.delta.new_element.WhichOneof("type")):
            if name == "exception":
                raise RuntimeError(message.delta.new_element.exception.type)
            if widget := getattr(getattr(message.delta.new_element, name), "id", ""):
                self.widgets[widget.split("-", 2)[-1]] = (widget, message.delta.fragment_id)
                fragment = message.delta.fragment_id
                if "-clock-" in widget and fragment not in self._timers:
                    data = json.loads(message.delta.new_element.bidi_component.json)
                    seconds = data["seconds"] if isinstance(data, dict) else data  # in an older app
                    self._timers[fragment] = asyncio.create_task(self._tick(fragment, seconds))

    async def _tick(self, fragment: str, interval: float) -> None:
        """As ui/widgets/clock.js does."""
        with suppress(ConnectionClosed):
            while True:
                await asyncio.sleep(interval)
                if not self._is_drawing:
                    await self._send((), fragment)
