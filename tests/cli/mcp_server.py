"""An MCP server on the official SDK that gives two tools a page, or fails as its argument says."""

import os
import socket
import subprocess
import sys

import anyio
import uvicorn
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.types import ListToolsResult, Tool

SCHEMA = {"type": "object", "properties": {"code": {"type": "string"}}, "required": ["code"]}
NAMES = ["find", "shop/pay", "refund", "rate", "git_status"]


def server_of(mode):
    async def list_tools(context, params):
        start = int((params and params.cursor) or 0)
        names = [] if mode == "empty" else NAMES[start : start + 2]
        about = f"Uses {os.environ.get('SHOP_KEY')}."
        tools = [Tool(name=name, description=about, input_schema=SCHEMA) for name in names]
        return ListToolsResult(tools=tools, next_cursor=str(start + 2) if len(names) == 2 else None)

    return Server("shop", on_list_tools=list_tools)


def over_http(key):
    """A uvicorn server that wants this key, and the socket to run it on."""
    app = server_of("paged").streamable_http_app()

    async def guarded(scope, receive, send):
        if scope["type"] != "http" or (b"authorization", key.encode()) in scope["headers"]:
            return await app(scope, receive, send)
        await send({"type": "http.response.start", "status": 401, "headers": []})
        return await send({"type": "http.response.body", "body": b"No."})

    config = uvicorn.Config(guarded, log_config=None, log_level="critical")
    return uvicorn.Server(config), socket.create_server(("127.0.0.1", 0))


async def over_stdio(server):
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


if __name__ == "__main__":
    waiting = [sys.executable, "-c", "import time; time.sleep(60)", *sys.argv[2:]]
    subprocess.Popen(waiting, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    anyio.run(over_stdio, server_of(sys.argv[1]))
