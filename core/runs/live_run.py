"""A run that is under way: one thread writes it, and any number follow it."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from core.base.messages import Message, Notice
from core.runs.events import Event, notice
from core.runs.run import Ending, ModelCall, Run
from core.runs.spec import RunSpec

SAVED_AT_EVERY_CHANGE = 64  # events and calls, or about sixteen steps


class RunEndedError(Exception):
    """Raised in the agent's thread when it reports to a run that has been stopped."""


@dataclass(frozen=True)
class Snapshot:
    run: Run
    call: ModelCall | None = None  # the reply being written
    doing: Message | None = None  # preparation, such as a download
    share: float | None = None


class LiveRun:
    def __init__(
        self,
        spec: RunSpec,
        save: Callable[[Run], None] = lambda run: None,
        original: tuple[Event, ...] = (),
    ) -> None:
        self.snapshot = Snapshot(Run(spec=spec, original=original))
        self._save, self._saved_size = save, 0
        self._began = time.monotonic()
        self._changed = threading.Condition()
        self._closers: list[Callable[[], None]] = []
        save(self.snapshot.run)

    def wait(self, seen: Snapshot | None, seconds: float) -> Snapshot:
        """The present state, as soon as it is not `seen` any more or the time is up."""
        with self._changed:
            self._changed.wait_for(lambda: self.snapshot is not seen, seconds)
            return self.snapshot

    def progress(self, doing: Message, share: float | None) -> None:
        if isinstance(doing, Notice):
            self.add_event(notice(doing))
        else:
            self._change(lambda now: replace(now, doing=doing, share=share))

    def write(self, call: ModelCall) -> None:
        self._change(lambda now: Snapshot(now.run, call))

    def add_call(self, call: ModelCall) -> None:
        self._change(lambda now: Snapshot(_with(now.run, calls=(*now.run.calls, call))))

    def add_event(self, event: Event) -> None:
        self._change(lambda now: Snapshot(_with(now.run, events=(*now.run.events, event))))

    def name_engine(self, engine: str) -> None:
        self._change(lambda now: replace(now, run=_with(now.run, engine=engine)))

    def close_at_end(self, closer: Callable[[], None]) -> None:
        with self._changed:
            if self.snapshot.run.ending:
                closer()
                raise RunEndedError
            self._closers.append(closer)

    def end(self, ending: Ending, problem: Message | None = None) -> None:
        """The first ending stands, so Stop need not wait for the agent's thread."""
        with self._changed:
            run, unfinished = self.snapshot.run, self.snapshot.call
            if run.ending:
                return
            answers = (event.text for event in reversed(run.events) if event.kind == "answer")
            ended = _with(
                run,
                ending=ending,
                problem=problem,
                answer=next(answers) if ending == "answered" else None,
                calls=(*run.calls, unfinished) if unfinished else run.calls,
                seconds=round(time.monotonic() - self._began, 3),
            )
            try:
                self._change(lambda now: Snapshot(ended))
            finally:
                for closer in self._closers:
                    closer()

    def _change(self, change: Callable[[Snapshot], Snapshot]) -> None:
        with self._changed:
            before = self.snapshot
            if before.run.ending:
                raise RunEndedError
            self.snapshot = change(before)
            self._changed.notify_all()
            if self.snapshot.run is not before.run:
                self._save_if_due(self.snapshot.run)

    def _save_if_due(self, run: Run) -> None:
        """Each save writes the whole run. So a long one waits until it has grown by a tenth."""
        size = len(run.events) + len(run.calls)
        if run.ending or size <= SAVED_AT_EVERY_CHANGE or size >= self._saved_size * 1.1:
            self._saved_size = size
            self._save(run)


def _with(run: Run, **fields: object) -> Run:
    return run.model_copy(update=fields)
