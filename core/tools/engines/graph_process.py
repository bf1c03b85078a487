"""Keeps the graph database in a child process: a query cannot always be interrupted, but a
process can always be killed."""

import json
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from core.base.child_process import watching
from core.base.texts import LANGUAGES, Language
from core.tools.definition import ToolError
from core.tools.engines.tables import MAX_ROWS, Table, company_table

MAX_SECONDS, MAX_START_SECONDS = 3, 60

_child: list[subprocess.Popen[bytes]] = []  # started by the first query
_one_at_a_time = threading.Lock()


def run_in_child(query: str, language: Language, schema: str) -> Table:
    with _one_at_a_time:
        if not _child or _child[0].poll() is not None:
            _start()
        reply = _exchange({"query": query, "language": language, "rows": MAX_ROWS + 1}, MAX_SECONDS)
    if not reply:
        raise ToolError("query_too_slow", seconds=MAX_SECONDS)
    if "error" in reply:
        raise ToolError("query_failed", cause=reply["error"], schema=schema)
    return Table(reply["columns"], reply["rows"])


def _start() -> None:
    # -P keeps this folder's modules from hiding the standard library's.
    command = [sys.executable, "-P", str(Path(__file__).with_name("graph_server.py"))]
    pipe = subprocess.PIPE
    _child[:] = [subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)]
    data = {
        language: {name: company_table(name, language).rows for name in ("people", "tasks")}
        for language in LANGUAGES
    }
    if not _exchange(data, MAX_START_SECONDS):
        raise ToolError("without_ladybug")


def _exchange(request: object, seconds: float) -> Any:
    """One line out and one line back. None if the child had to be killed, or died."""
    child = _child[0]
    assert child.stdin and child.stdout
    try:
        with watching(child, seconds):
            child.stdin.write(json.dumps(request).encode() + b"\n")
            child.stdin.flush()
            return json.loads(child.stdout.readline())
    except (OSError, ValueError):
        child.kill()
        child.communicate()
        return None
