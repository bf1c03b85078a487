"""Runs a learner's code in CPython, compiled to WebAssembly, in a process of its own.

It has no files and no network. All that it can reach of ours is the functions that it is given.
"""

import inspect
import json
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from pydantic import BaseModel, ValidationError

from core.agent.own_code import interpreter
from core.base.messages import CodeError, LabError

SECONDS = 1  # of computing. Starting, and waiting for a model or a search, do not count.
MEGABYTES = 128  # Python itself takes about a fifth.
MAX_CODE_CHARACTERS = 10_000
MAX_TEXT_CHARACTERS = 100_000  # that the code hands to us at once
ERRORS_WITH_A_LINE = ("syntax", "failed", "raised", "outside", "no_module")

Functions = Mapping[str, Callable[..., str]]


class RaisedError(CodeError):
    """The learner's code stopped itself, with a `raise`, an `assert` or `sys.exit`."""


class Report(BaseModel):
    """One line from the sandbox. The learner's code could have written it, so it is checked."""

    kind: str
    text: str = ""  # a value as Python shows it, an error, printed text, or a function's name
    data: Any = None  # a value as far as JSON can hold it, or a function's arguments
    step: int = 0
    line: int = 0


class Sandbox:
    def __init__(self, process: subprocess.Popen[bytes], functions: Functions) -> None:
        assert process.stdin and process.stdout
        self.functions = functions
        self.printed = ""
        self._input, self._output = process.stdin, process.stdout
        self._parts: dict[int, str] = {}  # by step

    def define(self, source: str) -> None:
        """Run the next part of the learner's program."""
        step = len(self._parts) + 1
        if len(source) > MAX_CODE_CHARACTERS:
            raise CodeError("code_too_long", step=step, limit=MAX_CODE_CHARACTERS)
        self._parts[step] = source
        self._ask("define", source)

    def run(self, expression: str) -> Report:
        return self._ask("evaluate", expression)

    def read(self) -> Report:
        with suppress(ValidationError):  # as when the process has died
            while (report := Report.model_validate_json(self._output.readline())).kind == "printed":
                self.printed += report.text
            return report
        return Report(kind="crashed")

    def _ask(self, action: str, source: str) -> Report:
        report = self._exchange(json.dumps([action, source]))
        # The code waits at each call of ours. What we raise there, it cannot catch.
        while report.kind == "call" and report.text in self.functions:
            report = self._exchange(self._call(report.text, report.data))
        if report.kind != "value":
            raise self._explain(report)
        return report

    def _exchange(self, text: str) -> Report:
        with suppress(OSError):  # If the process has ended, its last line says why.
            self._input.write(f"{json.dumps(text.encode(errors='replace').decode())}\n".encode())
            self._input.flush()
        return self.read()

    def _call(self, name: str, arguments: object) -> str:
        wanted = inspect.signature(self.functions[name]).parameters
        texts = arguments if isinstance(arguments, list) else []
        if [type(text) for text in texts] != [str] * len(wanted):
            raise CodeError("code_arguments", usage=f"{name}({', '.join(wanted)})")
        return self.functions[name](*texts)

    def _explain(self, report: Report) -> CodeError:
        if report.kind in ERRORS_WITH_A_LINE and report.step in self._parts:
            lines = self._parts[report.step].rstrip().split("\n")
            number = max(1, min(report.line, len(lines)))
            place = {"step": report.step, "line": number, "source": lines[number - 1].strip()[:200]}
            error = RaisedError if report.kind == "raised" else CodeError
            return error(f"code_{report.kind}", cause=report.text, **place)
        others = {
            "missing": CodeError("code_missing", cause=report.text),
            "time": CodeError("code_time", seconds=SECONDS),
            "memory": CodeError("code_memory", megabytes=MEGABYTES),
            "long": CodeError("code_long_text", limit=MAX_TEXT_CHARACTERS),
        }
        return others.get(report.kind, CodeError("code_crashed"))


@contextmanager
def sandbox(functions: Functions) -> Iterator[Sandbox]:
    """Each one has a new process, which starts in a fifth of a second and ends with it."""
    for _ in range(2):
        with interpreter.start(SECONDS, MEGABYTES, MAX_TEXT_CHARACTERS) as process:
            box = Sandbox(process, functions)
            try:
                if (first := box.read().kind) == "value":
                    yield box
                    return
            finally:
                process.kill()
                process.communicate()
        if first != "unloadable":
            break
        interpreter.compiled_file().unlink(missing_ok=True)  # The next start builds it anew.
    raise LabError("sandbox", cause=first)
