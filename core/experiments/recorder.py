"""Makes recordings. It skips those that are fresh, so it resumes where it stopped."""

import gzip
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from core.base.messages import LabError, Progress, message
from core.base.paths import write_whole
from core.base.texts import LANGUAGES, Language
from core.course.current import course
from core.course.questions import questions
from core.course.recordings import (
    COMPRESSED,
    SHIPPED,
    RecordingKey,
    agent_key,
    candidates,
    half_answer_key,
    is_result,
    place_of,
)
from core.experiments.batch import Batch
from core.experiments.catalogue import to_record
from core.experiments.design import Experiment
from core.experiments.matching import fresh_runs, same_requests
from core.models.settings import Settings
from core.running import runner
from core.running.specs import new_spec
from core.runs.run import Run
from core.runs.spec import RunSpec

POLL_SECONDS = 0.2  # Stop takes effect within this time.


def plan(
    settings: Settings, languages: Sequence[Language]
) -> Iterator[tuple[RecordingKey, RunSpec]]:
    """The runs of Start and the trace page. Those that share a prompt are neighbours."""
    for language in course().languages_for(languages):
        tools = course().tools(language)
        for name in course().questions_for("trace"):
            question = questions()[name].text[language]
            yield agent_key(name, language), new_spec(question, settings, tools=tools)
        key = half_answer_key(language)
        opening = questions()[key.question]
        one = course().tools(language, opening.sources)[:1]
        yield key, new_spec(opening.text[language], settings, strategy="plain", tools=one)


def scenes() -> tuple[str, ...]:
    """Those that the current course has."""
    return tuple(dict.fromkeys(key.scene for key in every_key()))


def every_key() -> list[RecordingKey]:
    """All that is meant to ship."""
    keys = [key for key, _ in plan(Settings(), LANGUAGES)]
    experiments = (each for language in LANGUAGES for each in to_record(language))
    return list(dict.fromkeys(keys + [key for each in experiments for key in each.run_keys()]))


def is_fresh(key: RecordingKey, spec: RunSpec, folder: Path) -> bool:
    return any(same_requests(run.spec, spec) for run in candidates([key], folder, SHIPPED)[key])


def keep(key: RecordingKey, run: Run, folder: Path) -> bool:
    if not is_result(run):
        return False
    path = place_of(key, run, folder)
    path.parent.mkdir(parents=True, exist_ok=True)
    data = run.model_dump_json().encode()  # without indentation, since there are a thousand
    write_whole(path, gzip.compress(data) if key.scene in COMPRESSED else data)
    return True


def recording_batch(
    experiment: Experiment, settings: Settings, folder: Path, stale: Collection[RecordingKey] = ()
) -> Batch:
    """`stale` runs are made again, however fresh they are."""
    fresh = fresh_runs(experiment, settings, folder, SHIPPED)
    known = {key: run for key, run in fresh.items() if key not in stale}
    return Batch(experiment, known, keep=lambda key, run: keep(key, run, folder))


def record_scene(
    scene: str, language: Language, settings: Settings, folder: Path, progress: Progress
) -> None:
    """For the Instructor page. An error from `progress` stops it, and keeps what is done."""
    for key, spec in plan(settings, [language]):
        if not is_fresh(key, spec, folder):  # Other scenes compare themselves with these.
            _record_one(key, spec, settings, folder, progress)
    for each in _experiments_of(scene, language):
        batch, total = recording_batch(each, settings, folder), len(each.run_keys())
        batch.start(settings)
        try:
            while batch.running:
                doing = message("doing.batch", name=scene, total=total)
                progress(doing, 1 - len(batch.missing()) / total)
                batch.wait(POLL_SECONDS)
        finally:
            batch.stop()
            batch.wait()  # A run that has just ended is still being written.
        if batch.problem and batch.missing():
            raise LabError("not_kept", cause=batch.problem.say(language))


def count_scene(
    scene: str, language: Language, settings: Settings, folder: Path
) -> tuple[int, int]:
    """How many of the runs that `record_scene` makes are on disk, and how many there are."""
    is_done = {key: is_fresh(key, spec, folder) for key, spec in plan(settings, [language])}
    for each in _experiments_of(scene, language):
        fresh = fresh_runs(each, settings, folder, SHIPPED)
        is_done |= {key: key in fresh for key in each.run_keys()}
    return sum(is_done.values()), len(is_done)


def _experiments_of(scene: str, language: Language) -> list[Experiment]:
    return [each for each in to_record(language) if each.scene == scene]


def _record_one(
    key: RecordingKey, spec: RunSpec, settings: Settings, folder: Path, progress: Progress
) -> None:
    doing = message("doing.recording", question=spec.question)
    progress(doing, None)
    live = runner.start(spec, settings)
    now = live.snapshot
    try:
        while not now.run.ending:
            progress(doing, None)
            now = live.wait(now, POLL_SECONDS)
    finally:
        runner.stop(live)
    if not keep(key, now.run, folder):
        raise LabError("not_kept", cause=now.run.reason.say(key.language))
