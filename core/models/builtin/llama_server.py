"""The child process that serves a GGUF file with llama.cpp. builtin.py starts it.

It reads its settings from standard input, where no process list shows the key, and prints its
address. It ends when that input closes, which the system sees to however the parent dies.
"""

import json
import os
import sys

import xllamacpp

CONTEXT_TOKENS = 8192


def main() -> None:
    settings = json.loads(sys.stdin.readline())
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

    # These filters are on by default, and would hide what temperature does.
    params.sampling.top_k, params.sampling.top_p, params.sampling.min_p = 0, 1.0, 0.0

    # Only the app may use it: no other machine, no other user, no web page.
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [settings["key"]]
    params.cors_origins = "http://localhost.invalid"
    params.ui = params.endpoint_slots = False

    server = xllamacpp.Server(params)
    try:
        print(f"\nlistening {server.listening_address}", flush=True)
        # Only now: on Windows, a waiting read of standard input can hang the loading of a library.
        sys.stdin.read()
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
