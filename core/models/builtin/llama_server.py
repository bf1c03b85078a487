"""The child process that serves a GGUF file with llama.cpp. server.py starts it.

It reads its settings from standard input, where no process list shows the key, and prints its
address and its engine. It ends when that input closes, which the system sees to however the
parent dies.
"""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.client import HTTPConnection
from importlib.metadata import version
from typing import Any

CONTEXT_TOKENS = 8192
NO_WEB_PAGE = "http://localhost.invalid"


def serve_with_the_wheel(settings: dict[str, Any]) -> None:
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = settings["model"]
    params.n_parallel = settings["slots"]
    params.n_ctx = CONTEXT_TOKENS * settings["slots"]
    params.n_batch = params.n_ubatch = 128  # Less memory, and a stopped run is noticed sooner.
    params.cache_ram_mib = 256  # The default lets old prompts fill 8 GB.
    params.slot_save_path = settings["prompt_cache"] + os.sep
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = settings["threads"]
    params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    params.sse_ping_interval = -1  # Pings would make a stuck model look alive.
    # Hidden reasoning would use up a reply's tokens, and spoil the lesson on chain of thought.
    params.enable_reasoning, params.default_template_kwargs = 0, {"enable_thinking": "false"}

    # These filters are on by default, and would hide what temperature does.
    params.sampling.top_k, params.sampling.top_p, params.sampling.min_p = 0, 1.0, 0.0

    # Only the app may use it: no other machine, no other user, no web page.
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [settings["key"]]
    params.cors_origins = NO_WEB_PAGE
    params.ui = params.endpoint_slots = False

    server = xllamacpp.Server(params)
    try:
        announce_and_wait(server.listening_address, f"xllamacpp {version('xllamacpp')}")
    finally:
        os._exit(0)


def serve_with_a_program(settings: dict[str, Any]) -> None:
    """The user's own llama-server, built for their processor or graphics card, set up as above."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = {
        "--model": settings["model"],
        "--parallel": settings["slots"],
        "--ctx-size": CONTEXT_TOKENS * settings["slots"],
        "--cache-ram": 256,
        "--slot-save-path": settings["prompt_cache"],
        "--threads": settings["threads"],
        "--flash-attn": "off",
        "--sse-ping-interval": -1,
        "--reasoning": "off",
        **{"--top-k": 0, "--top-p": 1, "--min-p": 0},
        **{"--host": "127.0.0.1", "--port": port, "--cors-origins": NO_WEB_PAGE},
    }
    flags = [str(part) for option in options.items() for part in option]
    server = subprocess.Popen(
        [settings["program"], *flags, "--no-webui", "--no-slots"],
        stdin=subprocess.DEVNULL,
        stdout=sys.stderr,
        env=os.environ | {"LLAMA_API_KEY": settings["key"]},
    )
    threading.Thread(target=lambda: os._exit(server.wait()), daemon=True).start()
    try:
        while not (build := build_of(port, settings["key"])):
            time.sleep(0.2)
        announce_and_wait(f"http://127.0.0.1:{port}", f"llama.cpp {build}")
    finally:
        server.kill()
        server.wait()


def build_of(port: int, key: str) -> str | None:
    """With the kind of weights, such as Q8_0, if it tells. None until the model is loaded."""
    with suppress(OSError):
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("GET", "/props", headers={"authorization": f"Bearer {key}"})
        about = json.load(connection.getresponse())
        return ", ".join(filter(None, map(about.get, ("build_info", "model_ftype")))) or None
    return None


def announce_and_wait(address: str, engine: str) -> None:
    print(f"\nlistening {address} {engine}", flush=True)
    # Only now: on Windows, a waiting read of standard input can hang the loading of a library.
    sys.stdin.read()


def main() -> None:
    given = json.loads(sys.stdin.readline())
    (serve_with_a_program if given.get("program") else serve_with_the_wheel)(given)


if __name__ == "__main__":
    main()
