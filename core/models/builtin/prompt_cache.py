"""Keeps the built-in server's reading of a prompt on disk.

The worked examples take a laptop up to a minute to read. With this that happens once, and not
each time the app or a command starts.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

import httpx2

from core.base.paths import data_folder
from core.models.settings import Endpoint
from core.runs.spec import ChatMessage, Prompt

MAX_FILES = 4  # Each takes 100 to 300 MB.
MIN_CHARACTERS = 1000  # A shorter prompt is read in seconds.


def folder() -> Path:
    return data_folder("prompt-cache")


def is_worth_keeping(prompt: Prompt) -> bool:
    return sum(len(message.text) for message in _examples(prompt)) > MIN_CHARACTERS


def file_for(gguf: Path, prompt: Prompt, slots: int = 1) -> Path:
    """A server can load only what one with as many slots has saved."""
    model = gguf.stat()
    recipe = f"{gguf.resolve()} {model.st_size} {model.st_mtime_ns} {slots} {_examples(prompt)}"
    return folder() / f"{hashlib.sha256(recipe.encode()).hexdigest()[:24]}.bin"


def restore(endpoint: Endpoint, file: Path) -> None:
    if file.exists() and not _ask(endpoint, "restore", file):
        file.unlink(missing_ok=True)  # It was cut off, or is from another llama.cpp.


def keep(endpoint: Endpoint, file: Path) -> None:
    if not _ask(endpoint, "save", file):
        file.unlink(missing_ok=True)
    for old in sorted(folder().iterdir(), key=lambda path: path.stat().st_mtime)[:-MAX_FILES]:
        old.unlink(missing_ok=True)


def _examples(prompt: Prompt) -> tuple[ChatMessage, ...]:
    """The messages up to the end of the last worked example."""
    ends = (at + 1 for at, message in enumerate(prompt.messages) if message.role == "assistant")
    return prompt.messages[: max(ends, default=0)]


def _ask(endpoint: Endpoint, action: str, file: Path) -> bool:
    """The cache only saves time, so failing to use it is no reason to fail a run."""
    with suppress(httpx2.HTTPError):
        return httpx2.post(
            f"{endpoint.url.removesuffix('/v1')}/slots/{endpoint.slot or 0}",
            params={"action": action},
            json={"filename": file.name},
            headers={"authorization": f"Bearer {endpoint.key}"},
            timeout=60,
            trust_env=False,
        ).is_success
    return False
