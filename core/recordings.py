"""Finds and reads recordings: real runs that let a lesson work with no model at all."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from core.paths import ASSETS, home
from core.texts import Language
from core.trace import Run, read_run

SHIPPED = ASSETS / "recordings"
CHAPTER_QUESTIONS = ("cooperation", "compare", "four_parts")  # one, two and four searches


class Take(NamedTuple):
    """What a recording is found by."""

    scene: str
    condition: str
    question: str
    language: Language
    trial: int = 1

    def path(self, folder: Path) -> Path:
        name = f"{self.condition}.{self.question}.{self.language}.{self.trial}.json"
        return folder / self.scene / name


def agent_take(question: str, language: Language) -> Take:
    return Take("trace", "react", question, language)


def half_answer_take(language: Language) -> Take:
    """The comparison question, given one search of one report."""
    return Take("start", "one_search", "compare", language)


def own_recordings() -> Path:
    return home() / "recordings"


def find_recording(take: Take, *folders: Path) -> Run | None:
    """By default an instructor's own recording comes before the shipped one."""
    for folder in folders or (own_recordings(), SHIPPED):
        path = take.path(folder)
        if path.exists():
            return _read(path, path.stat().st_mtime_ns)
    return None


@lru_cache(maxsize=64)
def _read(path: Path, modified: int) -> Run:
    return read_run(path.read_bytes())
