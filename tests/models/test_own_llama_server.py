"""RAG_LAB_LLAMA_SERVER, with a stand-in that takes llama-server's flags and answers its /props."""

import json
import os
import shlex
import sys

import psutil
import pytest

from core.base.messages import BadInputError, LabError
from core.models.builtin.server import Server

STAND_IN = """
import json, os, sys
from http.server import BaseHTTPRequestHandler, HTTPServer

class Props(BaseHTTPRequestHandler):
    def do_GET(self):
        known = self.headers["authorization"] == "Bearer " + os.environ["LLAMA_API_KEY"]
        self.send_response(200 if known else 401)
        self.end_headers()
        about = {"build_info": "b7-abc", "model_ftype": "Q8_0"}
        self.wfile.write(json.dumps(about if known else {}).encode())

HTTPServer(("127.0.0.1", int(sys.argv[sys.argv.index("--port") + 1])), Props).serve_forever()
"""
needs_a_shebang = pytest.mark.skipif(os.name == "nt", reason="Windows cannot start a script")


@pytest.fixture
def start(tmp_path, monkeypatch):
    def start(code):
        program = tmp_path / "llama-server"
        # A path with a space cannot stand in the #! line itself.
        command = shlex.join([sys.executable, "-c", code])
        program.write_text(f'#!/bin/sh\nexec {command} "$@"', encoding="utf-8")
        program.chmod(0o755)
        monkeypatch.setenv("RAG_LAB_LLAMA_SERVER", str(program))
        return Server(tmp_path / "model.gguf")

    return start


@needs_a_shebang
def test_it_names_its_build_hides_the_key_and_ends_with_the_app(start):
    server = start(STAND_IN)
    endpoint = server.endpoint()
    (program,) = psutil.Process(server.process.pid).children()
    assert endpoint.engine == "llama.cpp b7-abc, Q8_0"
    assert endpoint.key not in json.dumps(program.cmdline())

    server.process.communicate()  # This closes its input, as the app's death would.
    assert not program.is_running()


@needs_a_shebang
def test_a_program_that_ends_at_once_is_reported(start):
    server = start("raise SystemExit(1)")
    with pytest.raises(LabError) as raised:
        server.endpoint()
    server.close()
    assert raised.value.message.key == "problem.server_failed"


def test_a_missing_program_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("RAG_LAB_LLAMA_SERVER", str(tmp_path / "nowhere"))
    with pytest.raises(BadInputError, match="nowhere"):
        Server(tmp_path / "model.gguf")
