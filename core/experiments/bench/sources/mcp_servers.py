"""Asks an MCP server for its tools, through the official SDK.

Nothing that a failing server says is passed on, since it may quote a key from its settings.
"""

import logging
import os
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

import anyio
import httpx2
import psutil

from core.base.child_process import end_family
from core.base.messages import BadInputError
from core.base.optional import needs
from core.experiments.bench.sources.server_config import Server

with needs("mcp"):
    from mcp import Client, StdioServerParameters
    from mcp.client.sse import sse_client
    from mcp.client.stdio import stdio_client
    from mcp.client.streamable_http import streamable_http_client

SHOWN_TO_A_MODEL = {"name", "description", "input_schema"}


def server_tools(name: str, server: Server, seconds: float) -> list[dict[str, Any]]:
    statuses: list[int] = []
    logging.disable()  # The SDK logs each line that it cannot read.
    try:
        tools = anyio.run(_every_page, server, seconds, statuses)
    except TimeoutError:
        raise BadInputError("tools_timeout", source=name, seconds=f"{seconds:g}") from None
    except Exception as error:  # The SDK passes on those of each transport, often in groups.
        if server.command:
            key = "tools_no_program" if isinstance(error, OSError) else "tools_server_failed"
            raise BadInputError(key, server=name) from None
        if statuses and statuses[-1] >= 300:
            raise BadInputError("tools_refused", server=name, status=statuses[-1]) from None
        raise BadInputError("tools_unreachable", server=name) from None
    finally:
        logging.disable(logging.NOTSET)
    if not tools:
        raise BadInputError("tools_none_listed", server=name)
    return tools


async def _every_page(server: Server, seconds: float, statuses: list[int]) -> list[dict[str, Any]]:
    tools, cursor = [], None
    transport = _started(server) if server.command else _connected(server, statuses)
    with anyio.fail_after(seconds):
        async with Client(transport, cache=None) as client:
            while client.server_capabilities.tools is not None:
                page = await client.list_tools(cursor=cursor)
                tools += page.tools
                if not (cursor := page.next_cursor):
                    break
    return [tool.model_dump(by_alias=True, include=SHOWN_TO_A_MODEL) for tool in tools]


@asynccontextmanager
async def _started(server: Server) -> AsyncIterator[Any]:
    """The SDK ends a server that hangs, but not the children of one that has ended by itself."""
    program = StdioServerParameters(**server.model_dump(include={"command", "args", "env", "cwd"}))
    before = set(psutil.Process().children())
    with Path(os.devnull).open("w", encoding="utf-8") as nowhere, ExitStack() as afterwards:
        async with stdio_client(program, nowhere) as streams:
            for started in set(psutil.Process().children()) - before:
                afterwards.callback(end_family, started.pid)
            yield streams


@asynccontextmanager
async def _connected(server: Server, statuses: list[int]) -> AsyncIterator[Any]:
    async def note(response: httpx2.Response) -> None:
        statuses.append(response.status_code)

    def new_client(*_: Any, **__: Any) -> httpx2.AsyncClient:
        hooks = {"response": [note]}
        return httpx2.AsyncClient(headers=server.headers, timeout=None, event_hooks=hooks)

    if server.type == "sse" or (not server.type and httpx2.URL(server.url).path.endswith("/sse")):
        async with sse_client(server.url, httpx_client_factory=new_client) as streams:
            yield streams
    else:
        async with new_client() as http, streamable_http_client(server.url, http_client=http) as it:
            yield it
