"""The child process that builds or runs the Python in WebAssembly. It imports nothing of the lab.

A running one writes a line of JSON whenever the code needs the lab, and reads one line back.
"""

import codecs
import json
import math
import os
import shutil
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NoReturn

from wasmtime import Config, Engine, Store, WasiConfig, WasmtimeError
from wasmtime.component import Component, Linker

STUCK_SECONDS = 10  # on the clock, for code that waits and so uses no computing time
MAX_PRINTED_BYTES = 20_000
STACK_BYTES = 2 * 2**20  # With less, it can run out before Python raises its RecursionError.


def build(source: str, compiled: str) -> None:
    """componentize-py carries CPython for WASI, and joins our program to it."""
    from componentize_py import componentize

    with tempfile.TemporaryDirectory(dir=Path(compiled).parent) as name:
        folder = Path(name)
        shutil.copy(Path(source, "inside.py"), folder)  # The build writes beside it.
        componentize(
            wit_path=[Path(source, "world.wit")],
            python_path=[name],
            app_name="inside",
            output_path=folder / "python.wasm",
            stub_wasi=False,
            worlds=[],
            features=[],
            all_features=False,
            world_module=None,
            module_worlds=[],
            import_interface_names=[],
            export_interface_names=[],
            full_names=False,
            intersect_world=None,
        )
        component = Component.from_file(Engine(), str(folder / "python.wasm"))
        (folder / "compiled").write_bytes(component.serialize())
        (folder / "compiled").replace(compiled)


class Runner:
    def __init__(self, seconds: int, megabytes: int, characters: int) -> None:
        self.seconds, self.megabytes, self.characters = seconds, megabytes, characters
        self.stuck_at = math.inf
        self.printed = 0
        self.decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def run(self, compiled: str) -> None:
        config = Config()
        config.max_wasm_stack = STACK_BYTES
        engine = Engine(config)
        try:
            component = Component.deserialize_file(engine, compiled)
        except WasmtimeError:  # It is damaged, or was compiled for another processor.
            end("unloadable")
        wasi = WasiConfig()  # It grants no folder, address or variable.
        wasi.stdout_custom = wasi.stderr_custom = self.print
        store = Store(engine)
        store.set_wasi(wasi)
        store.set_limits(memory_size=self.megabytes * 1_000_000)
        linker = Linker(engine)
        linker.add_wasip2()
        with linker.root() as root:
            root.add_func("exchange", self.exchange)
        serve = linker.instantiate(store, component).get_func(store, "serve")
        assert serve
        threading.stack_size(4 * STACK_BYTES)  # On Windows, the main thread has too little.
        code = threading.Thread(target=serve, args=(store,), daemon=True)
        code.start()
        self.watch(code)

    def exchange(self, store: object, report: str) -> str:
        if len(report) > self.characters:
            end("long")
        self.stuck_at = math.inf
        write(report.replace("\n", " "))
        reply: str = json.loads(sys.stdin.buffer.readline())
        self.stuck_at = time.monotonic() + STUCK_SECONDS
        return reply

    def print(self, data: bytes) -> None:
        if self.printed <= MAX_PRINTED_BYTES:
            text = self.decoder.decode(data[: MAX_PRINTED_BYTES - self.printed])
            self.printed += len(data)
            cut = "…" if self.printed > MAX_PRINTED_BYTES else ""
            write(json.dumps({"kind": "printed", "text": text + cut}))

    def watch(self, code: threading.Thread) -> None:
        """The process ends itself, so an endless loop cannot outlive the app either."""
        used_up = time.process_time() + self.seconds
        while time.process_time() < used_up and time.monotonic() < self.stuck_at:
            code.join(0.1)
            if not code.is_alive():
                end("crashed")
        end("time")


def write(line: str) -> None:
    sys.stdout.buffer.write(f"{line}\n".encode())
    sys.stdout.buffer.flush()


def end(kind: str) -> NoReturn:
    write(json.dumps({"kind": kind}))
    os._exit(0)


if __name__ == "__main__":
    if sys.argv[1] == "build":
        build(*sys.argv[2:])
    else:
        if sys.platform != "win32":  # The server and its other visitors come first.
            os.nice(5)
        Runner(*map(int, sys.argv[3:])).run(sys.argv[2])
