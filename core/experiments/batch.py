"""Makes an experiment's runs in the background, a few at a time. It can be stopped and resumed."""

import threading
from collections.abc import Callable, Collection, Hashable

from core.base.messages import LabError, Message, Progress, message, storage_error
from core.course.recordings import RecordingKey, is_result
from core.experiments.design import Experiment, Runs
from core.experiments.fingerprint import asked_for
from core.experiments.results import Results
from core.models.settings import Settings
from core.running import runner
from core.runs.live_run import LiveRun
from core.runs.run import Run
from core.runs.spec import RunSpec

POLL_SECONDS = 0.2  # Stop takes effect within this time.
MAX_FAILURES_IN_A_ROW = 3  # A wrong key would otherwise fail every run of the batch in turn.


class Batch:
    def __init__(
        self,
        experiment: Experiment,
        known: Runs | None = None,
        keep: Callable[[RecordingKey, Run], object] = lambda key, run: None,
    ) -> None:
        """`known` runs are not made again. `keep` gets each new result."""
        self.experiment, self.keep = experiment, keep
        self.problem: Message | None = None  # the latest failure
        self.stopped: dict[RecordingKey, Run] = {}  # no results, but their steps can still be shown
        self._fits: dict[Settings, bool] = {}
        self._lock = threading.RLock()
        self._ended = {key: experiment.as_kept(key, run) for key, run in (known or {}).items()}
        self._waiting: list[RecordingKey] = []
        self._live: dict[RecordingKey, LiveRun] = {}
        self._workers: list[threading.Thread] = []
        self._failures = 0

    @property
    def running(self) -> bool:
        return any(worker.is_alive() for worker in self._workers)

    @property
    def why_unfinished(self) -> Message:
        return self.problem or message("ending.stopped")

    def can_resume_on(self, settings: Settings) -> bool:
        """Whether they would ask for all its runs as they were made. A new key is fine."""
        if settings not in self._fits:  # A page asks on each redraw.
            done = {key: [run] for key, run in self._done().items()}
            is_earlier = self.results().is_earlier
            current = {} if is_earlier else asked_for(self.experiment, settings, done)
            self._fits[settings] = bool(done) and len(current) == len(done)
        return self._fits[settings]

    def results(self) -> Results:
        with self._lock:
            return Results(self.experiment, dict(self._ended))

    def under_way(self) -> dict[RecordingKey, LiveRun]:
        with self._lock:
            return dict(self._live)

    def missing(self, questions: Collection[str] = ()) -> list[RecordingKey]:
        """The runs that have no result yet, those that failed included."""
        done = self._done()
        keys = (key for key in self.experiment.run_keys() if key not in done)
        return [key for key in keys if not questions or key.question in questions]

    def calls(self, settings: Settings) -> tuple[int, int]:
        """The fewest and the most requests that `start` would make."""
        fewest = most = 0
        alike: dict[RecordingKey, list[RecordingKey]] = {}  # The question changes no count.
        for key in self.missing():
            alike.setdefault(key._replace(question=""), []).append(key)
        for keys in alike.values():
            low, high = self.experiment.calls(self.experiment.spec(keys[0], settings, {}))
            fewest, most = fewest + low * len(keys), most + high * len(keys)
        return fewest, most

    def start(self, settings: Settings, questions: Collection[str] = ()) -> None:
        """Begin or resume, with all questions or only these, and return at once."""
        settings.check()
        with self._lock:
            if self.running:
                return
            self._fits, self._waiting = {settings: True}, self.missing(questions)
            self._failures, self.problem, self.stopped = 0, None, {}
            self._workers = [
                threading.Thread(target=self._work, args=(settings,), name="batch", daemon=True)
                for _ in range(settings.at_once)
            ]
            for worker in self._workers:
                worker.start()

    def finish(self, settings: Settings, progress: Progress) -> None:
        """Start, and wait for the end. An error from `progress` stops it, and keeps its results."""
        total = len(self.experiment.run_keys())
        doing = message("doing.batch", name=self.experiment.scene, total=total)
        self.start(settings)
        try:
            while self.running:
                for now in (live.snapshot for live in self.under_way().values()):
                    if now.doing and now.share is not None:  # a download, or an index being built
                        progress(now.doing, now.share)
                progress(doing, 1 - len(self.missing()) / total)
                self.wait(POLL_SECONDS)
        finally:
            self.stop()
            self.wait()  # A run that has just ended is still being written.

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
                key, live = job
                run = runner.finish(live)
                with self._lock:  # In one go, so that no other worker takes this one's prefix.
                    self._file(key, run, settings)
                    job = self._begin_next(settings, self.experiment.shared_prefix(key))
        except (LabError, OSError) as error:
            self.problem = (error if isinstance(error, LabError) else storage_error(error)).message
            self.stop()

    def _begin_next(
        self, settings: Settings, prefix: Hashable
    ) -> tuple[RecordingKey, LiveRun] | None:
        """With this worker's last prefix if possible, else with one that no other worker has."""
        with self._lock:
            in_use, done = {self.experiment.shared_prefix(key) for key in self._live}, self._done()

            def distance(key: RecordingKey) -> tuple[bool, bool]:
                return self.experiment.shared_prefix(key) != prefix, self.experiment.shared_prefix(
                    key
                ) in in_use

            for key in sorted(self._waiting, key=distance):
                spec: RunSpec | None = self.experiment.spec(key, settings, done)
                if spec:
                    self._waiting.remove(key)
                    self._live[key] = runner.start(spec, settings)
                    return key, self._live[key]
            return None

    def _file(self, key: RecordingKey, run: Run, settings: Settings) -> None:
        del self._live[key]
        if run.ending == "stopped":
            self.stopped[key] = run
            return
        kept = self._ended[key] = self.experiment.as_kept(key, run)
        if is_result(kept):
            self._failures = 0
            self._fits = {settings: True}  # Any others have not been held against this run.
            self.keep(key, run)
            return
        self.problem, self._failures = kept.reason, self._failures + 1
        if self._failures == MAX_FAILURES_IN_A_ROW:
            self._waiting = []

    def _done(self) -> Runs:
        with self._lock:
            return {t: run for t, run in self._ended.items() if is_result(run)}
