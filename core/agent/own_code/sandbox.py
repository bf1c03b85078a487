"""Runs a learner's Python in Monty: another interpreter, in a process of its own.

It has no files and no network. All that it can reach of ours is the functions that it is given.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import psutil

from core.base.messages import LabError
from core.base.optional import needs

if TYPE_CHECKING:
    from pydantic_monty import MontyError, MontySession, ResourceLimits

SECONDS = 1  # of computing. Waiting for a model or a search does not count.
MEGABYTES = 32
MAX_PRINTED_BYTES = 20_000
MAX_CODE_CHARACTERS = 10_000
MAX_TEXT_CHARACTERS = 100_000  # that the code hands to us at once

Functions = Mapping[str, Callable[..., str]]


class CodeError(LabError):
    """The learner's code failed, or failed a check."""


class Sandbox:
    def __init__(self, session: "MontySession", functions: Functions) -> None:
        from pydantic_monty import CollectString

        self.functions = functions
        self.printed = CollectString(MAX_PRINTED_BYTES)
        self._session, self._process = session, psutil.Process(session.worker_pid)
        self._fed = 0
        self._parts: dict[str, tuple[int, str]] = {}  # by the name that tracebacks give them
        with suppress(psutil.Error):  # The server and its other visitors come first.
            self._process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5))

    def define(self, source: str) -> None:
        """Run the next part of the learner's program."""
        if len(source) > MAX_CODE_CHARACTERS:
            raise CodeError("code_too_long", step=len(self._parts) + 1, limit=MAX_CODE_CHARACTERS)
        self._parts[f"<python-input-{self._fed}>"] = (len(self._parts) + 1, source)
        self.run(f"{source}\n")

    def run(self, source: str) -> Any:
        """The value of the last line."""
        from pydantic_monty import FunctionSnapshot, MontyComplete, MontyError

        self._fed += 1
        feed, names = self._session.feed_start, dict(self.functions)
        go_on = partial(feed, source, external_lookup=names, print_callback=self.printed)
        try:
            # The code pauses at each call of ours. What we raise there, it cannot catch.
            while not isinstance(paused := self._compute(go_on), MontyComplete):
                go_on = paused.resume_auto
                if isinstance(paused, FunctionSnapshot) and paused.function_name in self.functions:
                    result = self._call(paused.function_name, *paused.args, **paused.kwargs)
                    go_on = partial(paused.resume, {"return_value": result})
        except MontyError as error:
            raise self._explain(error) from None
        return paused.output

    def _compute(self, go_on: Callable[[], Any]) -> Any:
        """Monty's own limit starts anew with each `run`, so the total is watched here."""
        with suppress(psutil.Error):
            if sum(self._process.cpu_times()[:2]) > SECONDS:
                raise CodeError("code_time", seconds=SECONDS)
        return go_on()

    def _call(self, name: str, /, *arguments: object, **named: object) -> str:
        signature = inspect.signature(self.functions[name])
        usage = f"{name}({', '.join(signature.parameters)})"
        try:
            texts = signature.bind(*arguments, **named).args
        except TypeError:
            raise CodeError("code_arguments", usage=usage) from None
        if not all(isinstance(text, str) for text in texts):
            raise CodeError("code_arguments", usage=usage)
        if any(len(text) > MAX_TEXT_CHARACTERS for text in texts):
            raise CodeError("code_long_text", usage=usage, limit=MAX_TEXT_CHARACTERS)
        return self.functions[name](*texts)

    def _explain(self, error: "MontyError") -> CodeError:
        from pydantic_monty import MontyCrashedError

        raised = error.exception()
        is_crash = isinstance(error, MontyCrashedError)
        if isinstance(raised, TimeoutError) or (is_crash and getattr(error, "timed_out", False)):
            return CodeError("code_time", seconds=SECONDS)
        if isinstance(raised, MemoryError) or is_crash:
            return CodeError("code_memory", megabytes=MEGABYTES)
        cause = f"{type(raised).__name__}: {raised}"[:300]
        frames = [f for f in getattr(error, "traceback", list)() if f.filename in self._parts]
        if not frames:  # Our own call failed, as it does when a function has been renamed.
            return CodeError("code_missing", cause=cause)
        step, source = self._parts[frames[-1].filename]
        lines = source.rstrip().split("\n")
        number = min(frames[-1].line, len(lines))  # An open bracket is noticed only at the end.
        place = {"step": step, "line": number, "source": lines[number - 1].strip()[:200]}
        if isinstance(raised, SyntaxError):
            return CodeError("code_syntax", cause=cause, **place)
        if isinstance(raised, OSError | ImportError):
            return CodeError("code_outside", **place)
        return CodeError("code_failed", cause=cause, **place)


@contextmanager
def sandbox(functions: Functions) -> Iterator[Sandbox]:
    """Each one has a new process, which starts in a hundredth of a second and ends with it."""
    with needs("pydantic_monty"):
        from pydantic_monty import Monty

    limits: ResourceLimits = {
        "max_feed_duration_secs": SECONDS,
        "max_memory": MEGABYTES * 1_000_000,
        "max_recursion_depth": 100,
    }
    with (
        Monty(max_processes=1, feed_duration_limit_grace=0.3, request_timeout=10) as pool,
        pool.checkout(limits=limits, os_policy={"sleep": "zero"}) as session,
    ):
        yield Sandbox(session, functions)
