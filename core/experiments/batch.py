"""Makes an experiment's runs in the background, a few at a time. It can be stopped and resumed."""

import threading
from collections.abc import Callable, Collection, Hashable

from core.base.messages import LabError, Message, storage_error
from core.course.recordings import RecordingKey, is_result
from core.experiments.design import Experiment, Runs
from core.experiments.results import Results
from core.models.settings import Settings
from core.running import runner
from core.runs.live_run import LiveRun
from core.runs.run import Run
from core.runs.spec import RunSpec

MAX_FAILURES_IN_A_ROW = 3  # A wrong key would otherwise fail every run of the batch in turn.


class Batch:
    def __init__(
        self,
        experiment: Experiment,
        known: Runs | None = None,
        keep: Callable[[RecordingKey, Run], object] = lambda take, run: None,
    ) -> None:
        """`known` runs are not made again. `keep` gets each new result."""
        self.experiment, self._keep = experiment, keep
        self.problem: Message | None = None  # the latest failure
        self.stopped: dict[RecordingKey, Run] = {}  # no results, but their steps can still be shown
        self._settings: Settings | None = None
        self._lock = threading.RLock()
        self._ended = {take: experiment.held(take, run) for take, run in (known or {}).items()}
        self._waiting: list[RecordingKey] = []
        self._live: dict[RecordingKey, LiveRun] = {}
        self._workers: list[threading.Thread] = []
        self._failures = 0

    @property
    def running(self) -> bool:
        return any(worker.is_alive() for worker in self._workers)

    def can_resume_on(self, settings: Settings) -> bool:
        """A new key is fine. Another model or prompt would mix two experiments in one."""
        if before := self._settings:
            return (before.model_spec, before.style) == (settings.model_spec, settings.style)
        done = self._done()  # It has not run since a restart, so a run must tell what made it.
        first = next(iter(done), None)
        asked_now = first and self.experiment.spec(first, settings, done)
        return not (first and asked_now) or done[first].spec == asked_now

    def results(self) -> Results:
        with self._lock:
            return Results(self.experiment, dict(self._ended))

    def under_way(self) -> dict[RecordingKey, LiveRun]:
        with self._lock:
            return dict(self._live)

    def missing(self, questions: Collection[str] = ()) -> list[RecordingKey]:
        """The runs that have no result yet, those that failed included."""
        done = self._done()
        takes = (take for take in self.experiment.takes() if take not in done)
        return [take for take in takes if not questions or take.question in questions]

    def calls(self, settings: Settings, questions: Collection[str] = ()) -> tuple[int, int]:
        """The fewest and the most requests that `start` would make."""
        specs = (self.experiment.spec(take, settings, {}) for take in self.missing(questions))
        counts = [self.experiment.calls(spec) for spec in specs]
        return sum(low for low, _ in counts), sum(high for _, high in counts)

    def start(self, settings: Settings, questions: Collection[str] = ()) -> None:
        """Begin or resume, with all questions or only these, and return at once."""
        settings.check()
        with self._lock:
            if self.running:
                return
            self._settings, self._waiting = settings, self.missing(questions)
            self._failures, self.problem, self.stopped = 0, None, {}
            self._workers = [
                threading.Thread(target=self._work, args=(settings,), name="batch", daemon=True)
                for _ in range(settings.at_once)
            ]
            for worker in self._workers:
                worker.start()

    def stop(self) -> None:
        with self._lock:
            self._waiting = []
            for live in self._live.values():
                runner.stop(live)

    def wait(self, seconds: float | None = None) -> None:
        for worker in self._workers:
            worker.join(seconds)

    def _work(self, settings: Settings) -> None:
        try:
            job = self._begin_next(settings, None)
            while job:
                take, live = job
                run = runner.finish(live)
                with self._lock:  # In one go, so that no other worker slips into this one's lane.
                    self._file(take, run)
                    job = self._begin_next(settings, self.experiment.lane(take))
        except (LabError, OSError) as error:
            self.problem = (error if isinstance(error, LabError) else storage_error(error)).message
            self.stop()

    def _begin_next(
        self, settings: Settings, lane: Hashable
    ) -> tuple[RecordingKey, LiveRun] | None:
        """From this worker's lane if possible, else from one that no other worker is in."""
        with self._lock:
            taken, done = {self.experiment.lane(take) for take in self._live}, self._done()

            def distance(take: RecordingKey) -> tuple[bool, bool]:
                return self.experiment.lane(take) != lane, self.experiment.lane(take) in taken

            for take in sorted(self._waiting, key=distance):
                spec: RunSpec | None = self.experiment.spec(take, settings, done)
                if spec:
                    self._waiting.remove(take)
                    self._live[take] = runner.start(spec, settings)
                    return take, self._live[take]
            return None

    def _file(self, take: RecordingKey, run: Run) -> None:
        del self._live[take]
        if run.ending == "stopped":
            self.stopped[take] = run
            return
        held = self._ended[take] = self.experiment.held(take, run)
        if is_result(held):
            self._failures = 0
            self._keep(take, run)
            return
        self.problem, self._failures = held.reason, self._failures + 1
        if self._failures == MAX_FAILURES_IN_A_ROW:
            self._waiting = []

    def _done(self) -> Runs:
        with self._lock:
            return {t: run for t, run in self._ended.items() if is_result(run)}
