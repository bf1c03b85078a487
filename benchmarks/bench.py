"""The time of `rag-lab check`, against its requests' own: python -m benchmarks.bench [QUESTIONS]

The endpoint takes one second for each reply, and four requests are made at a time.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from core.base.paths import ROOT

REPLY_SECONDS, AT_ONCE, TARGET = 1.0, 4, 1.1
CALL = {"index": 0, "id": "1", "function": {"name": "tool_0", "arguments": '{"query": "x"}'}}
DELTA = {"role": "assistant", "tool_calls": [CALL]}
REPLY = {"choices": [{"index": 0, "delta": DELTA, "finish_reason": "tool_calls"}]}
spans: list[tuple[float, float]] = []


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        began = time.perf_counter()
        self.rfile.read(int(self.headers["content-length"]))
        time.sleep(REPLY_SECONDS)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        self.wfile.write(f"data: {json.dumps(REPLY)}\n\ndata: [DONE]\n\n".encode())
        spans.append((began, time.perf_counter()))

    def log_message(self, *_: object) -> None:
        pass


def measure(tools: int, questions: int, url: str, folder: Path) -> None:
    fields = {name: {"type": "string", "description": f"The {name} to use."} for name in "abcd"}
    schema = {"type": "object", "properties": fields}
    listed = [
        {"name": f"tool_{n}", "description": f"Looks up topic {n}. " * 8, "input_schema": schema}
        for n in range(tools)
    ]
    (folder / "tools.json").write_text(json.dumps(listed), encoding="utf-8")
    rows = "".join(f"What is case {n}?,tool_0\n" for n in range(questions))
    (folder / "questions.csv").write_text(f"question,tool\n{rows}", encoding="utf-8")
    clean = {k: v for k, v in os.environ.items() if not k.startswith(("OPENAI_", "RAG_LAB_"))}
    chosen = {"OPENAI_BASE_URL": url, "RAG_LAB_MODEL": "scripted", "RAG_LAB_HOME": str(folder)}
    environment = clean | chosen | {"RAG_LAB_CONCURRENCY": str(AT_ONCE)}
    command = [sys.executable, str(ROOT / "launch.py"), "check", "tools.json", "questions.csv"]

    spans.clear()
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    whole = time.perf_counter() - began
    own, first = sum(end - start for start, end in spans) / AT_ONCE, min(spans)[0] - began
    print(
        f"{tools} tools, {len(spans)} requests: {whole:.1f} s, their own time {own:.1f} s,"
        f" {whole / own:.2f} times (target {TARGET}). The first was sent after {first:.1f} s;"
        f" from then on {(whole - first) / own:.2f} times."
    )


if __name__ == "__main__":
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for count in (8, 128):
            with tempfile.TemporaryDirectory() as name:
                address = f"http://127.0.0.1:{server.server_port}/v1"
                measure(count, int(sys.argv[1]) if sys.argv[1:] else 200, address, Path(name))
        server.shutdown()
