"""`rag-lab tools` prints the tools of MCP servers or of a Python file, for `rag-lab check`."""

import json
import re
from pathlib import Path
from typing import Any

import click

from core.base.messages import message
from core.cli import terminal
from core.experiments.bench.sources.python_file import file_tools
from core.experiments.bench.sources.server_config import Server, read_servers
from core.experiments.bench.tool_list import MAX_MEGABYTES
from core.retrieval.library import read_file

URL = re.compile(r"https?://(?:[^/]*@)?(?P<host>[^/?#]+)", re.IGNORECASE)


@click.command()
@click.argument("source")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=30,
    metavar="SECONDS",
    help="For each server, or for the file. Default: 30.",
)
def tools(source: str, timeout: float) -> None:
    """Print a tool list for `check`.

    SOURCE is an mcpServers config, an MCP server's URL, or a Python file with LangChain tools.
    The config's programs are started, and the Python file is run.
    """
    if url := URL.match(source):  # The rest of a URL may hold a key.
        found = _ask({url["host"]: Server(url=source)}, timeout)
    elif source.endswith(".py"):
        read_file(Path(source), MAX_MEGABYTES)  # It says so, if the file is not there.
        found = file_tools(Path(source), timeout)
    else:
        found = _ask(read_servers(*read_file(Path(source), MAX_MEGABYTES)), timeout)
    terminal.show_json({"tools": found})


def _ask(servers: dict[str, Server], seconds: float) -> list[dict[str, Any]]:
    """With several servers, a tool is named SERVER.TOOL."""
    from core.experiments.bench.sources.mcp_servers import server_tools

    found = []
    for name, server in servers.items():
        listed = json.dumps(server_tools(name, server, seconds))
        if (hidden := server.hide_secrets(listed)) != listed:
            terminal.warn(message("your_tools.hidden", server=name).say(terminal.language()))
        prefix = re.sub(r"[^\w./:-]", "_", name) + "." if len(servers) > 1 else ""
        found += [tool | {"name": prefix + tool["name"]} for tool in json.loads(hidden)]
    return found
