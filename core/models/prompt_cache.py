"""Keeps the built-in server's reading of a prompt on disk.

The worked examples take a laptop up to a minute to read. With this that happens once, and not
each time the app or a command starts.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

import httpx2

from core.paths import data_folder
from core.settings import Endpoint
from core.trace import Prompt

MAX_FILES = 4  # Each takes 100 to 300 MB.


def folder() -> Path:
    return data_folder("prompt-cache")


def file_for(gguf: Path, prompt: Prompt) -> Path:
    model = gguf.stat()
    recipe = f"{gguf.resolve()} {model.st_size} {model.st_mtime_ns} {prompt.messages}"
    return folder() / f"{hashlib.sha256(recipe.encode()).hexdigest()[:24]}.bin"


def restore(endpoint: Endpoint, file: Path) -> None:
    if file.exists() and not _ask(endpoint, "restore", file):
        file.unlink(missing_ok=True)  # It was cut off, or is from another llama.cpp.


def keep(endpoint: Endpoint, file: Path) -> None:
    if file.exists():
        return
    if not _ask(endpoint, "save", file):
        file.unlink(missing_ok=True)
    for old in sorted(folder().iterdir(), key=lambda path: path.stat().st_mtime)[:-MAX_FILES]:
        old.unlink(missing_ok=True)


def _ask(endpoint: Endpoint, action: str, file: Path) -> bool:
    """The cache only saves time, so failing to use it is no reason to fail a run."""
    with suppress(httpx2.HTTPError):
        return httpx2.post(
            f"{endpoint.url.removesuffix('/v1')}/slots/0",
            params={"action": action},
            json={"filename": file.name},
            headers={"authorization": f"Bearer {endpoint.key}"},
            timeout=60,
            trust_env=False,
        ).is_success
    return False
