"""Makes recordings. It skips those that are current, so it resumes where it stopped."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path

from core.base.messages import LabError, Progress
from core.base.texts import LANGUAGES, Language
from core.course.folder import Course
from core.course.recordings import (
    SHIPPED,
    RecordingKey,
    candidates,
    recording_folders,
    save_recording,
)
from core.experiments.batch import Batch
from core.experiments.catalogue import to_record
from core.experiments.design import Experiment
from core.experiments.matching import fresh_runs
from core.models.settings import Settings


def scenes(course: Course) -> tuple[str, ...]:
    """Those that the course has."""
    return tuple(dict.fromkeys(key.scene for key in every_key(course)))


def every_key(course: Course) -> list[RecordingKey]:
    """All that is meant to be recorded."""
    experiments = experiments_of(course, LANGUAGES)
    return list(dict.fromkeys(key for each in experiments for key in each.run_keys()))


def recorded_so_far(course: Course) -> tuple[int, int]:
    """How many of the course's runs have a recording by any model, and how many there are."""
    found = candidates(every_key(course), *recording_folders(course))
    return sum(map(bool, found.values())), len(found)


def scene_of(experiment: Experiment) -> str:
    """One that only shows another scene's runs, as the trace page's does, belongs to that."""
    used = [key.scene for key in experiment.run_keys()]
    return used[0] if len(set(used)) == 1 else experiment.scene


def experiments_of(
    course: Course, languages: Sequence[Language], scenes: Collection[str] = ()
) -> list[Experiment]:
    """No scene means all of them."""
    every = dict.fromkeys(each for language in languages for each in to_record(language, course))
    return [each for each in every if not scenes or scene_of(each) in scenes]


def recording_batch(
    experiment: Experiment, settings: Settings, folder: Path, again: Collection[RecordingKey] = ()
) -> Batch:
    """The runs in `again` are made even if they are current."""
    fresh = fresh_runs(experiment, settings, folder, SHIPPED)
    known = {key: run for key, run in fresh.items() if key not in again}
    return Batch(experiment, known, keep=partial(save_recording, folder=folder))


def record(
    experiments: Sequence[Experiment],
    settings: Settings,
    folder: Path,
    progress: Progress,
    *,
    again: bool = False,
) -> Iterator[tuple[Batch, int]]:
    """Gives each experiment's batch once it has ended, with the number of runs that are new.

    An error from `progress` stops it, and keeps what is done.
    """
    made: set[RecordingKey] = set()  # Experiments share runs, and none is made twice.
    for experiment in experiments:
        anew = set(experiment.run_keys()) - made if again else ()
        batch = recording_batch(experiment, settings, folder, anew)
        if new := batch.missing():
            batch.finish(settings, progress)
        if batch.problem and batch.missing():
            raise LabError("not_kept", cause=batch.problem.say(experiment.language))
        made.update(new)
        yield batch, len(new) - len(batch.missing())


def count(experiments: Sequence[Experiment], settings: Settings, folder: Path) -> tuple[int, int]:
    """How many of their runs are recorded and current, and how many there are."""
    done = {key for each in experiments for key in fresh_runs(each, settings, folder, SHIPPED)}
    return len(done), len({key for each in experiments for key in each.run_keys()})
