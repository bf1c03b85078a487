"""A visitor's live question sets. Their runs are stored, so that none is paid for twice."""

import hashlib
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from pydantic import TypeAdapter

from core.base.messages import LabError
from core.course.recordings import FIRST_RELEASE, RELEASE, RecordingKey
from core.experiments.batch import Batch
from core.experiments.design import Experiment, Runs
from core.experiments.fingerprint import fingerprint
from core.experiments.matching import as_earlier, fresh_runs, is_current, is_unedited
from core.models.settings import Settings
from core.runs.run import Run, read_run
from core.runs.spec import RunSpec
from core.visitors import store
from core.visitors.saver import Saver

MAX_SETS = 30
KEY = TypeAdapter(RecordingKey)


class SetId(NamedTuple):
    design: str  # the experiment, with whatever the learner typed into it
    release: str
    maker: str  # Two models, servers or prompt styles never write into one set.

    def __str__(self) -> str:
        return "/".join(self)


class Batches:
    """One visitor's batches. If the disk fails, they go on in memory."""

    def __init__(self, visitor: str, saver: Saver) -> None:
        self._visitor, self._saver = visitor, saver
        self._open: dict[tuple[SetId, Experiment], Batch] = {}
        self._reusing: dict[tuple[Experiment, Settings], Batch] = {}
        self._keys: dict[SetId, set[RecordingKey]] = {}  # of the sets of earlier releases
        self.ids: list[SetId] = []  # oldest first
        with self._reading():
            _upgrade(visitor)
        with self._reading():
            self.ids = [SetId(*n.split("/")) for n in store.list_sets(visitor) if "/" in n]

    @property
    def running(self) -> bool:
        return any(batch.running for batch in list(self._open.values()))

    def get(self, experiment: Experiment, settings: Settings | None = None) -> Batch | None:
        """Their latest. With `settings`, the latest that can go on with them."""
        with self._reading():
            for id_ in self._sets_for(experiment):
                batch = self._opened(id_, experiment)
                if batch and (not settings or _goes_on_with(settings, batch, id_)):
                    return batch
        return None

    def new(self, experiment: Experiment, settings: Settings, *, reuse: bool = False) -> Batch:
        """It is stored once it is started. With `reuse`, it has every run that is made already."""
        if not reuse:
            return Batch(experiment)
        if not (batch := self._reusing.get((experiment, settings))):  # A page asks on each redraw.
            known = {**fresh_runs(experiment, settings), **self._made_before(experiment, settings)}
            batch = Batch(experiment, known)
            self._reusing = {(experiment, settings): batch}
        return batch

    def start(self, batch: Batch, settings: Settings, questions: Collection[str] = ()) -> None:
        """One at a time, so that the limit on runs at once holds. The others can be resumed."""
        settings.check()
        self.stop()
        if batch not in self._open.values():
            self._add(batch, settings)
        batch.start(settings, questions)

    def stop(self) -> None:
        for batch in list(self._open.values()):
            batch.stop()

    def drop(self, experiment: Experiment) -> None:
        """The set on show, and those of the same release that it hides."""
        ids = [id_ for id_ in self._sets_for(experiment) if self._opened(id_, experiment)]
        for id_ in (id_ for id_ in ids if id_.release == ids[0].release):
            self._forget(id_)

    def forget(self, batch: Batch) -> None:
        for id_ in [id_ for (id_, _), each in self._open.items() if each is batch]:
            self._forget(id_)

    def keys_of(self, id_: SetId) -> list[RecordingKey]:
        return [_key(name) for name in store.list_set_keys(self._visitor, str(id_))]

    def stored_run(self, id_: SetId, key: RecordingKey) -> Run | None:
        packed = store.load_set(self._visitor, str(id_)).get(_name(key))
        return _unpack(packed) if packed else None

    def _sets_for(self, experiment: Experiment) -> list[SetId]:
        """Newest first. An earlier release's set may have had other questions."""
        design = design_of(experiment) if self.ids else ""
        same = [id_ for id_ in reversed(self.ids) if id_.design == design]
        earlier = [id_ for id_ in reversed(self.ids) if id_.release != RELEASE and id_ not in same]
        # A pair on one question may hold a learner's own prompt, which its keys do not show.
        if not (earlier and len(experiment.questions) > 1):
            return same
        for id_ in earlier:
            if id_ not in self._keys:
                self._keys[id_] = set(self.keys_of(id_))
        alike = [id_ for id_ in earlier if _part_that_was_run(experiment, self._keys[id_])]
        return same + alike if alike and is_unedited(experiment) else same

    def _opened(self, id_: SetId, experiment: Experiment) -> Batch | None:
        """None if today's experiment can show nothing of a set from an earlier release."""
        if (id_, experiment) not in self._open:
            kept = store.load_set(self._visitor, str(id_))
            runs = {
                _key(name): experiment.as_kept(_key(name), _unpack(kept[name])) for name in kept
            }
            shown = _as_shown(experiment, runs, id_)
            self._open[id_, experiment] = Batch(*shown, partial(self._save, id_))
        batch = self._open[id_, experiment]
        return batch if id_.release == RELEASE or batch.results().runs else None

    def _add(self, batch: Batch, settings: Settings) -> None:
        """It takes the place of a set that has its design and its maker."""
        experiment = batch.experiment
        id_ = SetId(design_of(experiment), RELEASE, _maker(experiment, settings))
        if id_ in self.ids:
            self._forget(id_)
        self.ids.append(id_)
        self._open[id_, experiment], self._reusing = batch, {}
        batch.keep = partial(self._save, id_)
        for key, run in batch.results().runs.items():
            batch.keep(key, run)
        for oldest in self.ids[:-MAX_SETS]:
            self._forget(oldest)

    def _made_before(self, experiment: Experiment, settings: Settings) -> Runs:
        """Runs from any of their sets that these settings would ask for in just the same way."""
        if not self.ids:
            return {}
        specs = ((key, experiment.spec(key, settings, {})) for key in experiment.run_keys())
        keys = {_request(key, spec): key for key, spec in specs if spec}
        found = store.find_set_runs(self._visitor, list(keys))
        return {keys[name]: experiment.as_kept(keys[name], _unpack(found[name])) for name in found}

    def _forget(self, id_: SetId) -> None:
        self.ids.remove(id_)
        self._open = {name: batch for name, batch in self._open.items() if name[0] != id_}
        self._reusing = {}
        self._saver.save(id_, partial(store.delete_set, self._visitor, str(id_)))

    def _save(self, id_: SetId, key: RecordingKey, run: Run) -> None:
        self._reusing = {}
        names = str(id_), _name(key), _request(key, run.spec)
        packed = zlib.compress(run.model_dump_json().encode())

        def write() -> None:
            if id_ in self.ids:  # It may have been dropped while the disk was full.
                store.save_set_run(self._visitor, *names, packed)

        self._saver.save((id_, key), write)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except LabError as error:
            self._saver.problem = error.message


@lru_cache(maxsize=256)
def design_of(experiment: Experiment) -> str:
    """Defaults are left out, so that a field which is added later changes no id.

    So is the course, since no two courses share a question's id.
    """
    fields = TypeAdapter(type(experiment)).dump_json(
        experiment, exclude={"course"}, exclude_defaults=True
    )
    return hashlib.sha256(experiment.scene.encode() + fields).hexdigest()


def _maker(experiment: Experiment, settings: Settings) -> str:
    """A run names only its model, and two servers may each have another model of that name."""
    specs = (experiment.spec(key, settings, {}) for key in experiment.run_keys())
    endpoint = settings.endpoint if settings.provider != "builtin" else None
    place = endpoint.host if endpoint else settings.model
    return hashlib.sha256(
        f"{fingerprint(next(filter(None, specs)))} {place!a}".encode()
    ).hexdigest()


def _goes_on_with(settings: Settings, batch: Batch, id_: SetId) -> bool:
    """Release 0.1 did not note the server."""
    is_same_maker = id_.release != RELEASE or id_.maker == _maker(batch.experiment, settings)
    return is_same_maker and batch.can_resume_on(settings)


def _upgrade(visitor: str) -> None:
    """Release 0.1 named a set by its design alone, so two models' runs could share one."""
    for design in (name for name in store.list_sets(visitor) if "/" not in name):
        for name, packed in store.load_set(visitor, design).items():
            spec = _unpack(packed).spec
            maker = hashlib.sha256(spec.model.model_dump_json().encode()).hexdigest()
            id_ = SetId(design, FIRST_RELEASE, maker)
            store.move_set_run(visitor, design, name, str(id_), _request(_key(name), spec))


def _as_shown(experiment: Experiment, runs: Runs, id_: SetId) -> tuple[Experiment, Runs]:
    """An earlier release's set goes on as today's only if today's code would make its runs."""
    if id_.release == RELEASE:
        return experiment, runs
    is_same_design = id_.design == design_of(experiment)  # It may be unfinished, but is no part.
    part = experiment if is_same_design else _part_that_was_run(experiment, runs) or experiment
    if (earlier := as_earlier(part, runs, id_.release)).is_offered:
        return earlier.results.experiment, earlier.results.runs
    todays = {key: runs[key] for key in experiment.run_keys() if key in runs}
    return experiment, todays if part == experiment and is_current(experiment, todays) else {}


def _part_that_was_run(
    experiment: Experiment, stored: Collection[RecordingKey]
) -> Experiment | None:
    """With the stored set's conditions, which may be a pair. None if that has any others."""

    def columns(keys: Collection[RecordingKey]) -> set[RecordingKey]:
        return {key._replace(question="") for key in keys}

    asked = tuple(dict.fromkeys(key.question for key in stored))
    conditions = tuple(
        condition
        for condition in experiment.conditions
        if any(experiment.cell(condition, question)[0] in stored for question in asked)
    )
    if len(asked) < 2 or len(conditions) < min(2, len(experiment.conditions)):
        return None
    part = replace(experiment, conditions=conditions)
    return part if columns(replace(part, questions=asked).run_keys()) == columns(stored) else None


def _name(key: RecordingKey) -> str:
    return "/".join(map(str, key))


def _key(name: str) -> RecordingKey:
    return KEY.validate_python(name.split("/"))


def _request(key: RecordingKey, spec: RunSpec) -> str:
    """The key tells apart the trials of one request."""
    return f"{_name(key)} {fingerprint(spec)}"


def _unpack(packed: bytes) -> Run:
    return read_run(zlib.decompress(packed))
