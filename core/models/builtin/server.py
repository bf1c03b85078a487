"""The built-in model: fetched once, then served by a child process."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import psutil

from core.base.downloads import RefusedError, download, only_one
from core.base.messages import BadInputError, LabError, Progress, message, quietly
from core.base.optional import MissingPartError, needs
from core.base.paths import data_folder
from core.base.pinned_models import HubModel, LocalModel
from core.models import hub
from core.models.builtin import prompt_cache
from core.models.builtin.gguf_header import chat_template
from core.models.settings import Endpoint, variable
from core.runs.spec import Prompt

GGUF_SHARE = 0.54  # 8.5 bits a weight, where the download has 16


def install(model: LocalModel, progress: Progress = quietly) -> Path:
    """Return the model's GGUF file, and fetch it first if it is not there."""
    if not model.weights:
        return _fetch_ready_file(model, progress)
    # A conversion that is under way is finished, if that leaves less to fetch.
    if model.bytes_missing() < model.weights.bytes_missing():
        with suppress(RefusedError):
            _fetch_ready_file(model, progress)
    return install_from_weights(model.weights, progress)


def _fetch_ready_file(model: LocalModel, progress: Progress) -> Path:
    with only_one(f"{model.name}.gguf", progress):
        if not model.gguf.exists():
            check_llama_cpp()  # before gigabytes are fetched for it
            (download(hub.with_hash(model), progress) / model.files[0].name).replace(model.gguf)
        if not chat_template(model.gguf):
            model.gguf.unlink()
            raise BadInputError("no_chat_model", file=model.gguf.name)
    return model.gguf


def install_from_weights(model: HubModel, progress: Progress = quietly) -> Path:
    """Convert them unless the GGUF file is there. Either way, they are not kept."""
    with only_one(f"{model.name}.gguf", progress):
        if not model.gguf.exists():
            check_llama_cpp()  # before gigabytes are fetched for it
            with needs("xllamacpp"):
                from core.models.builtin.convert import convert

            folder = download(model, progress, spare_bytes=int(model.size * GGUF_SHARE))
            convert(folder, model.gguf, progress)
        shutil.rmtree(model.folder, ignore_errors=True)
    return model.gguf


def check_calls_tools(gguf: Path) -> None:
    """llama.cpp drops the tools in silence if the chat template has no place for them."""
    if "tools" not in (chat_template(gguf) or ""):
        raise LabError("no_tool_calls", model=gguf.stem, host="llama.cpp")


def check_llama_cpp() -> None:
    """In a process of its own, as it is run: on an old processor, loading it can crash."""
    trial = [sys.executable, "-c", "import xllamacpp"]
    if not own_program() and subprocess.run(trial, capture_output=True).returncode:
        raise MissingPartError("without_xllamacpp")


def own_program() -> str | None:
    """The llama-server that the user wants in place of the wheel's, if any."""
    if not (wanted := variable("RAG_LAB_LLAMA_SERVER")):
        return None
    if not (found := shutil.which(str(Path(wanted).expanduser()))):
        raise BadInputError("no_file", file=Path(wanted).name)
    return found


class Server:
    """One llama.cpp process. It loads while the caller gets on with other work."""

    def __init__(self, gguf: Path, slots: int = 1) -> None:
        self.gguf, self.slots = gguf, slots
        program = own_program()
        self._key = secrets.token_urlsafe()
        self._endpoint: Endpoint | None = None
        self._last_prompts: dict[int, Prompt] = {}
        self._first_reading = threading.Lock()
        self._reading = threading.Lock()
        with (data_folder() / "model-server.log").open("wb") as log:
            self.process = subprocess.Popen(
                # -P keeps this folder's modules from hiding the standard library's.
                [sys.executable, "-P", Path(__file__).with_name("llama_server.py")],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                # Threads that spin while they wait slow to a crawl beside any other busy program.
                env=os.environ | {"OMP_WAIT_POLICY": "passive"},
            )
        settings = {
            "program": program,
            "model": str(gguf),
            "key": self._key,
            "threads": psutil.cpu_count(logical=False) or 2,  # Two on one core only slow it down.
            "slots": slots,
            "prompt_cache": str(prompt_cache.folder()),
        }
        assert self.process.stdin
        with suppress(OSError):  # It has died already, which `endpoint` will explain.
            self.process.stdin.write(json.dumps(settings).encode() + b"\n")
            self.process.stdin.flush()

    def endpoint(self) -> Endpoint:
        """Wait until the model is loaded."""
        assert self.process.stdout
        with self._reading:
            while not self._endpoint:
                line = self.process.stdout.readline().decode(errors="replace")
                if not line:
                    check_llama_cpp()
                    raise LabError("server_failed", file=self.gguf.name)
                if line.startswith("listening "):
                    _, address, engine = line.strip().split(maxsplit=2)
                    self._endpoint = Endpoint(f"{address}/v1", self._key, engine=engine)
            return self._endpoint

    @contextmanager
    def ready_for(
        self, prompt: Prompt, slot: int = 0, was_read: Callable[[], bool] = lambda: True
    ) -> Iterator[Endpoint]:
        """The endpoint, with the prompt's worked examples already read if they ever were."""
        endpoint = replace(self.endpoint(), slot=slot if self.slots > 1 else None)
        file = prompt_cache.file_for(self.gguf, prompt, self.slots)
        before, self._last_prompts[slot] = self._last_prompts.get(slot), prompt
        with self._first_reading:  # Other slots wait for the file, and need not all read the same.
            if prompt != before:
                prompt_cache.restore(endpoint, file)
            if prompt_cache.is_worth_keeping(prompt) and not file.exists():
                try:
                    yield endpoint
                finally:  # A run that is stopped later has still done the reading.
                    if was_read():
                        prompt_cache.keep(endpoint, file)
                return
        yield endpoint

    def serves(self, gguf: Path, slots: int) -> bool:
        return (self.gguf, self.slots) == (gguf, slots) and self.process.poll() is None

    def close(self) -> None:
        with suppress(psutil.Error):
            for program in psutil.Process(self.process.pid).children():
                program.kill()
        self.process.kill()
        self.process.communicate()


_running: list[Server] = []  # at most one: a model takes gigabytes
_starting = threading.Lock()


def serve(gguf: Path, progress: Progress = quietly, slots: int = 1) -> Server:
    """The server for a GGUF file. One that has died is replaced."""
    with _starting:
        if _running and not _running[0].serves(gguf, slots):
            _running.pop().close()
        if not _running:
            progress(message("doing.loading"), None)
            _running.append(Server(gguf, slots))
        return _running[0]


def shut_down() -> None:
    """Free the model's memory now. Otherwise the server ends with this process."""
    with _starting:
        while _running:
            _running.pop().close()
