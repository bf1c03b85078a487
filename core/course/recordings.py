"""Finds and reads recordings: real runs that let a lesson work with no model at all."""

import gzip
import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from core.base.messages import BadInputError
from core.base.paths import ASSETS, home
from core.base.texts import Language
from core.runs.run import Ending, Run, read_run

SHIPPED = ASSETS / "recordings"
CHAPTER_QUESTIONS = ("cooperation", "compare", "four_parts")  # one, two and four searches
COMPRESSED = ("descriptions",)  # Its 600 runs would take 18 MB.
# These say nothing about the model. Every other ending is a result, and is kept whatever it is.
NOT_A_RESULT: tuple[Ending, ...] = (
    "provider_error",
    "tool_error",
    "internal_error",
    "stopped",
    "interrupted",
)


class RecordingKey(NamedTuple):
    """What a recording is found by."""

    scene: str
    condition: str
    question: str
    language: Language
    trial: int = 1

    @property
    def file(self) -> str:
        name = f"{self.scene}/{self.condition}.{self.question}.{self.language}.{self.trial}.json"
        return f"{name}.gz" if self.scene in COMPRESSED else name

    def path(self, folder: Path) -> Path:
        return folder / self.file


def is_result(run: Run) -> bool:
    """A class's token cap says nothing about the model either."""
    return run.ending not in NOT_A_RESULT and not (run.ending == "budget" and run.problem)


def agent_take(question: str, language: Language) -> RecordingKey:
    return RecordingKey("trace", "react", question, language)


def half_answer_take(language: Language) -> RecordingKey:
    """The comparison question, given one search of one report."""
    return RecordingKey("start", "one_search", "compare", language)


def own_recordings() -> Path:
    return home() / "recordings"


def find_recording(take: RecordingKey, *folders: Path) -> Run | None:
    """By default an instructor's own recording comes before the shipped one."""
    for folder in folders or (own_recordings(), SHIPPED):
        # A page looks up hundreds of these for each click, and pathlib would take most of its time.
        path = f"{folder}/{take.file}"
        with suppress(FileNotFoundError, NotADirectoryError):
            return _read(path, os.stat(path).st_mtime_ns)  # noqa: PTH116
    return None


def find_set(takes: Sequence[RecordingKey]) -> dict[RecordingKey, Run]:
    """Runs that are compared come from one model: an instructor's own, once they are all there."""

    def found_in(folder: Path) -> dict[RecordingKey, Run]:
        return {take: run for take in takes if (run := find_recording(take, folder))}

    own = found_in(own_recordings()) if own_recordings().exists() else {}
    is_whole = len(own) == len(takes) and len({run.spec.model for run in own.values()}) == 1
    return own if is_whole else found_in(SHIPPED)


@lru_cache(maxsize=2048)
def _read(path: str, modified: int) -> Run:
    data = Path(path).read_bytes()
    try:
        return read_run(gzip.decompress(data) if path.endswith(".gz") else data)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise BadInputError("run_not_json") from None
