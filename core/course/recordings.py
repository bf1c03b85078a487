"""Finds and reads recordings: real runs that let a lesson work with no model at all."""

import gzip
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

from core.base.log import log
from core.base.messages import BadInputError
from core.base.paths import ASSETS, home, write_whole
from core.base.texts import Language
from core.course.folder import Course, shipped
from core.runs.run import Ending, Run, read_run

SHIPPED = ASSETS / "recordings"
# Requests change only from one release to the next, so a release's runs can be compared.
FIRST_RELEASE, RELEASE = "0.1", "0.2"
CHAPTER_QUESTIONS = shipped().questions_for("trace")
COMPRESSED = ("descriptions",)  # Its 600 runs would take 18 MB.
# These say nothing about the model. Every other ending is a result, and is kept whatever it is.
NOT_A_RESULT: tuple[Ending, ...] = (
    "provider_error",
    "tool_error",
    "internal_error",
    "stopped",
    "interrupted",
)
PLAIN_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,62}[a-z0-9]")

damaged: set[str] = set()  # the files that could not be read, for commands to name


class RecordingKey(NamedTuple):
    """With the model and its prompt style, what a recording is found by."""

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


class EarlierRun(Run):
    """As it is shown in a set that an earlier release made with other requests."""

    @classmethod
    def of(cls, run: Run, release: str) -> Self:
        return cls.model_validate(vars(run) | {"release": release})


def made_by(run: Run) -> str:
    """The name that a set is shown and chosen by."""
    name = run.spec.model.name
    return f"{name} (RAG Lab {run.release})" if isinstance(run, EarlierRun) else name


def is_result(run: Run) -> bool:
    """A class's token cap says nothing about the model either."""
    return run.ending not in NOT_A_RESULT and not (run.ending == "budget" and run.problem)


def agent_key(question: str, language: Language) -> RecordingKey:
    return RecordingKey("trace", "react", question, language)


def own_recordings(course: Course) -> Path:
    """Where new ones go."""
    return (course.folder if course.keeps_recordings else home()) / "recordings"


def own_folders(course: Course) -> tuple[Path, ...]:
    """The course's come first. No two courses share a question's id, so they never mix."""
    return tuple(dict.fromkeys((own_recordings(course), home() / "recordings")))


def recording_folders(course: Course) -> tuple[Path, ...]:
    return (*own_folders(course), SHIPPED)


def place_of(key: RecordingKey, run: Run, folder: Path) -> Path:
    """FOLDER/MODEL/STYLE/SCENE/..., so that no model's recording overwrites another's."""
    name = run.spec.model.name
    if not PLAIN_NAME.fullmatch(name):  # such as "qwen3:4b", which Windows cannot store
        name = f"{re.sub(r'[^a-z0-9]+', '-', name.lower())[:40]}-{zlib.crc32(name.encode()):08x}"
    return key.path(folder / name / run.spec.prompt.style)


def save_recording(key: RecordingKey, run: Run, folder: Path) -> None:
    """Among a user's own, an earlier release's run moves to STYLE-RELEASE/ and is not lost."""
    path = place_of(key, run, folder)
    before = read_recording(str(path)) if folder.resolve() != SHIPPED else None
    if before and (release := before.release or FIRST_RELEASE) != RELEASE:
        shelf = path.parents[1]
        aside = key.path(shelf.with_name(f"{shelf.name}-{release}"))
        aside.parent.mkdir(parents=True, exist_ok=True)
        path.replace(aside)
    path.parent.mkdir(parents=True, exist_ok=True)
    data = run.changed(release=RELEASE).model_dump_json().encode()  # A thousand need no indents.
    write_whole(path, gzip.compress(data) if key.scene in COMPRESSED else data)


def candidates(keys: Sequence[RecordingKey], *folders: Path) -> dict[RecordingKey, list[Run]]:
    """Every model's recordings under these keys, whether or not they are still current."""
    found: dict[RecordingKey, list[Run]] = {key: [] for key in keys}
    for folder in folders:
        for _, key, run in _recorded_in(folder, list(found)):
            found[key].append(run)
    return found


def sets_of_earlier_releases(
    keys: Sequence[RecordingKey], *folders: Path
) -> list[tuple[str, dict[RecordingKey, Run]]]:
    """A user's own, each with its release. Its runs share that, a model, a style and a layout."""
    sets: dict[tuple[str, object], dict[RecordingKey, Run]] = {}
    for folder in folders:
        for shelf, key, run in _recorded_in(folder, keys):
            maker = folder, shelf == folder, run.spec.model, run.spec.prompt.style
            sets.setdefault((run.release or FIRST_RELEASE, maker), {}).setdefault(key, run)
    return [(release, runs) for (release, _), runs in sets.items() if release != RELEASE]


def recorded_questions(like: RecordingKey, *folders: Path) -> list[str]:
    """Those that have a recording whose key is otherwise this one."""
    pattern = like._replace(question="*").file
    before, after = Path(pattern).name.split("*")
    files = (
        file for folder in folders for shelf in _shelves(folder) for file in shelf.glob(pattern)
    )
    return sorted({file.name.removeprefix(before).removesuffix(after) for file in files})


def own_scenes(course: Course) -> dict[str, Path]:
    """Each folder of a user's own that holds runs, whether or not a page still has them."""
    return {
        scene.relative_to(folder).as_posix(): scene
        for folder in reversed(own_folders(course))
        for scene in sorted({file.parent for file in folder.rglob("*.json*")})
    }


def _shelves(folder: Path) -> list[Path]:
    """Each MODEL/STYLE/. The first recordings had their scenes in the folder itself."""
    return [*sorted(folder.glob("*/*/")), folder]


def _recorded_in(
    folder: Path, keys: Sequence[RecordingKey]
) -> Iterator[tuple[Path, RecordingKey, Run]]:
    for shelf in _shelves(folder):
        scenes = {scene for scene in {key.scene for key in keys} if (shelf / scene).is_dir()}
        for key in (key for key in keys if key.scene in scenes):
            if run := read_recording(f"{shelf}/{key.file}"):
                yield shelf, key, run


def find_recording(key: RecordingKey, *folders: Path) -> Run | None:
    """The first there is, by default of our course. Lessons use `recorded`, which is stricter."""
    return next(iter(candidates([key], *folders or recording_folders(shipped()))[key]), None)


def read_recording(path: str) -> Run | None:
    # A page looks up hundreds of these for each click, and pathlib would take most of its time.
    try:
        modified = os.stat(path).st_mtime_ns  # noqa: PTH116
    except OSError:
        return None
    return _read_once(path, modified)


@lru_cache(maxsize=4096)
def _read_once(path: str, modified: int) -> Run | None:
    damaged.discard(path)
    try:
        data = Path(path).read_bytes()
        return read_run(gzip.decompress(data) if path.endswith(".gz") else data)
    except (BadInputError, OSError, EOFError, zlib.error):
        log.warning("Passed over the damaged recording %s", path)
        damaged.add(path)
        return None
