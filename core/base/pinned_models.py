"""The models that the project fetches. assets/pinned_models.toml has their files and hashes."""

import tomllib
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from core.base.paths import ASSETS, home
from core.base.texts import Language


class Downloads:
    """Nothing that a student or a guest clicks may start a download."""

    locked = False
    by_instructor = ContextVar("by_instructor", default=False)
    for_guest = ContextVar("for_guest", default=False)  # of a server that has an owner too

    @property
    def allowed(self) -> bool:
        return not (self.locked or self.for_guest.get()) or self.by_instructor.get()


downloads = Downloads()


class HubFile(NamedTuple):
    name: str
    size: int
    sha256: str  # empty where the hub's own is taken


@dataclass(frozen=True)
class HubModel:
    repo: str
    revision: str
    files: tuple[HubFile, ...]

    @property
    def name(self) -> str:
        return self.repo.partition("/")[2]

    @property
    def folder(self) -> Path:
        return home() / "models" / self.name

    @property
    def gguf(self) -> Path:
        """Where a chat model stands once it is converted."""
        return home() / "models" / f"{self.name}.gguf"

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    def unfinished(self, file: HubFile) -> Path:
        return self.folder / f"{file.name}.part"

    def bytes_missing(self) -> int:
        """What is left to download, counting the part of a file that has arrived."""
        if self.gguf.exists():
            return 0
        return sum(
            max(file.size - (part.stat().st_size if part.exists() else 0), 1)
            for file in self.files
            for part in [self.unfinished(file)]
            if not (self.folder / file.name).exists()
        )


@dataclass(frozen=True)
class LocalModel(HubModel):
    """A chat model, whose one file is a GGUF."""

    memory: int = 0  # A computer with fewer bytes than this is refused the model.
    weights: HubModel | None = None  # They are converted where a mirror refuses the GGUF.

    @property
    def name(self) -> str:
        return self.gguf.stem

    @property
    def folder(self) -> Path:
        return home() / "models" / "hub" / self.repo

    @property
    def gguf(self) -> Path:
        return self.weights.gguf if self.weights else self.folder / self.files[0].name

    def bytes_missing(self) -> int:
        """By the shorter way, since most of the weights may have arrived already."""
        ready = super().bytes_missing()
        return min(ready, self.weights.bytes_missing()) if self.weights else ready


def size_in_words(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 1):.0f} MB"


_PINS = tomllib.loads((ASSETS / "pinned_models.toml").read_text(encoding="utf-8"))


def _pinned(name: str) -> tuple[str, str, tuple[HubFile, ...]]:
    pin = _PINS[name]
    return pin["repo"], pin["revision"], tuple(HubFile(*file) for file in pin["files"])


GRANITE_WEIGHTS = HubModel(*_pinned("granite-weights"))
GRANITE_LARGE_WEIGHTS = HubModel(*_pinned("granite-large-weights"))
GRANITE = LocalModel(*_pinned("granite"), weights=GRANITE_WEIGHTS)
GRANITE_LARGE = LocalModel(*_pinned("granite-large"), 12 * 10**9, GRANITE_LARGE_WEIGHTS)
QWEN = LocalModel(*_pinned("qwen"), memory=6 * 10**9)
MINILM = HubModel(*_pinned("minilm"))
MULTILINGUAL_MINILM = HubModel(*_pinned("multilingual-minilm"))
RERANKER = HubModel(*_pinned("reranker"))
GPT2_VOCABULARY = HubModel(*_pinned("gpt2-vocabulary"))
# The built-in embedder for a document of each language.
EMBEDDERS: dict[Language, HubModel] = {"en": MINILM, "ko": MULTILINGUAL_MINILM}
