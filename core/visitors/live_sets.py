"""A visitor's live question sets. Their runs are stored, so that none is paid for twice."""

import hashlib
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial

from pydantic import TypeAdapter

from core.base.messages import LabError, Message
from core.course.recordings import RecordingKey
from core.experiments.batch import Batch
from core.experiments.design import Experiment, Runs
from core.models.settings import Settings
from core.runs.run import Run, read_run
from core.runs.spec import RunSpec
from core.visitors import store

MAX_SETS = 30


class Batches:
    """One visitor's batches, by experiment. If the disk fails, they go on, and `report` is told."""

    def __init__(self, visitor: str, report: Callable[[Message | None], None]) -> None:
        self._visitor, self._report = visitor, report
        self._open: dict[str, Batch] = {}
        self._ids: list[str] = []  # oldest first
        with self._storing():
            self._ids = store.list_sets(visitor)
            if self._ids:
                self._upgrade()

    @property
    def running(self) -> bool:
        return any(batch.running for batch in list(self._open.values()))

    def get(self, experiment: Experiment) -> Batch | None:
        if not self._ids or (name := set_id(experiment)) not in self._ids:
            return None
        if name not in self._open:
            with self._storing():
                kept = store.load_set(self._visitor, name)
                keys = (key for key in experiment.run_keys() if _name(key) in kept)
                runs = {key: _unpack(experiment, key, kept[_name(key)]) for key in keys}
                self._open[name] = self.new(experiment, runs)
        return self._open.get(name)

    def new(self, experiment: Experiment, known: Runs) -> Batch:
        """It takes the place of the experiment's earlier batch only once it is started."""
        return Batch(experiment, known, keep=partial(self._save, experiment))

    def made_before(self, experiment: Experiment, settings: Settings) -> Runs:
        """Runs from any of their sets that these settings would ask for in just the same way."""
        if not self._ids:
            return {}
        specs = ((key, experiment.spec(key, settings, {})) for key in experiment.run_keys())
        keys = {_request(key, spec): key for key, spec in specs if spec}
        found = store.find_set_runs(self._visitor, list(keys))
        return {keys[name]: _unpack(experiment, keys[name], found[name]) for name in found}

    def start(self, batch: Batch, settings: Settings, questions: Collection[str] = ()) -> None:
        """One at a time, so that the limit on runs at once holds. The others can be resumed."""
        settings.check()
        self.stop()
        if self._open.get(name := set_id(batch.experiment)) is not batch:
            self.drop(batch.experiment)
            self._ids.append(name)
            self._open[name] = batch
            for key, run in batch.results().runs.items():
                self._save(batch.experiment, key, run)
            for oldest in self._ids[:-MAX_SETS]:
                self._forget(oldest)
        batch.start(settings, questions)

    def stop(self) -> None:
        for batch in list(self._open.values()):
            batch.stop()

    def drop(self, experiment: Experiment) -> None:
        if (name := set_id(experiment)) in self._ids:
            self._forget(name)

    def _upgrade(self) -> None:
        """An earlier set becomes today's. If it cannot, its runs join those on the trace page."""
        from core.visitors.earlier_sets import earlier_sets  # Most visitors have no stored set.

        for earlier, today in earlier_sets():
            if (name := set_id(earlier)) not in self._ids:
                continue
            if today and set_id(today) not in self._ids:
                store.rename_set(self._visitor, name, set_id(today))
                self._ids[self._ids.index(name)] = set_id(today)
                continue
            for packed in store.load_set(self._visitor, name).values():
                store.save_run(self._visitor, _stored_run(packed))
            self._forget(name)

    def _forget(self, name: str) -> None:
        self._ids.remove(name)
        self._open.pop(name, None)
        with self._storing():
            store.delete_set(self._visitor, name)

    def _save(self, experiment: Experiment, key: RecordingKey, run: Run) -> None:
        names = set_id(experiment), _name(key), _request(key, run.spec)
        with self._storing():
            store.save_set_run(self._visitor, *names, zlib.compress(run.model_dump_json().encode()))

    @contextmanager
    def _storing(self) -> Iterator[None]:
        try:
            yield
        except LabError as error:
            self._report(error.message)


@lru_cache(maxsize=256)
def set_id(experiment: Experiment) -> str:
    """Defaults are left out, so that a field which is added later changes no id."""
    fields = TypeAdapter(type(experiment)).dump_json(experiment, exclude_defaults=True)
    return hashlib.sha256(experiment.scene.encode() + fields).hexdigest()


def _name(key: RecordingKey) -> str:
    return "/".join(map(str, key))


def _request(key: RecordingKey, spec: RunSpec) -> str:
    return hashlib.sha256(f"{_name(key)} {spec.model_dump_json()}".encode()).hexdigest()


def _unpack(experiment: Experiment, key: RecordingKey, packed: bytes) -> Run:
    return experiment.as_kept(key, _stored_run(packed))


def _stored_run(packed: bytes) -> Run:
    return read_run(zlib.decompress(packed))
