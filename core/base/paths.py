"""Where the project's own files are, and where it keeps the user's."""

import os
from functools import lru_cache
from pathlib import Path

import platformdirs

ROOT = Path(__file__).resolve().parents[2]
ASSETS = ROOT / "assets"


def home() -> Path:
    """The folder of all stored data: models, indexes, runs."""
    return _resolved_home(os.environ.get("RAG_LAB_HOME", ""))


@lru_cache(maxsize=1)  # A click asks dozens of times, and resolving asks the disk.
def _resolved_home(chosen: str) -> Path:
    if chosen:
        return Path(chosen).expanduser().resolve()
    return platformdirs.user_data_path("agentic-rag-lab", appauthor=False)


def data_folder(*names: str) -> Path:
    """A folder under `home()`, created on first use."""
    folder = home().joinpath(*names)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def write_whole(path: Path, data: bytes) -> None:
    """Write a file so that a crash leaves either all of it or none."""
    unfinished = path.with_name(f"{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        unfinished.write_bytes(data)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
