"""Runs inside WebAssembly, next to the learner's code. core/agent/own_code/sandbox.py talks to it.

The top of this file runs once, when the interpreter is built. Each sandbox starts from a copy of
the memory as it then was.
"""

import dis
import json
import linecache
import os
import reprlib
import sys
import time
import traceback
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from importlib.abc import InspectLoader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import decode_source, spec_from_loader
from pathlib import Path
from types import ModuleType
from zoneinfo import ZoneInfoNotFoundError

import wit_world

# Any other module is compiled when the learner imports it, which counts as their time.
READY = """argparse ast asyncio base64 concurrent.futures.thread copy csv dataclasses datetime
decimal difflib doctest fractions hashlib html inspect logging pprint random statistics string
textwrap typing unittest.mock urllib.request uuid _strptime"""
SCRIPT = "my_react_agent.py"
NO_USE_HERE = {"idlelib", "tkinter", "turtledemo", "pydoc_data", "ensurepip"}
PAST_32_BITS = ("index-sized", "ssize_t", "too long")  # in the OverflowError of a huge value

short = reprlib.Repr()
short.maxstring, short.maxother, short.maxlevel = 200, 200, 2
program = ModuleType("__main__")
steps: dict[str, int] = {}  # by the file name that tracebacks give them


class StandardLibrary(MetaPathFinder, InspectLoader):
    """Its files can be read only during the build, so they are imported from memory."""

    def __init__(self, folder: Path) -> None:
        self.files = {
            path.relative_to(folder).as_posix(): zlib.compress(path.read_bytes(), 1)
            for path in folder.rglob("*.py")
            if path.relative_to(folder).parts[0] not in NO_USE_HERE
        }

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return spec_from_loader(name, self) if self._file(name) in self.files else None

    def is_package(self, name: str) -> bool:
        return f"{name.replace('.', '/')}/__init__.py" in self.files

    def get_source(self, name: str) -> str:
        return decode_source(zlib.decompress(self.files[self._file(name)]))

    def _file(self, name: str) -> str:
        return name.replace(".", "/") + ("/__init__.py" if self.is_package(name) else ".py")


def search(report: str, query: str) -> str:
    """Returns the passages of a report that best match the query."""
    return call_the_lab("search", report, query)


def ask_model(prompt: str) -> str:
    """Returns the model's reply to the prompt."""
    return call_the_lab("ask_model", prompt)


def call_the_lab(function: str, *arguments: object) -> str:
    texts = [each if isinstance(each, str) else None for each in arguments]
    return tell({"kind": "call", "text": function, "data": texts})


def tell(report: dict[str, object]) -> str:
    with suppress(ValueError, AttributeError):  # The code may have closed or replaced it.
        sys.stdout.flush()
    whole = json.dumps(report, ensure_ascii=False).encode(errors="replace").decode()
    return str(wit_world.exchange(whole))


def define(source: str) -> None:
    name = f"step_{len(steps) + 1}.py"
    steps[name] = len(steps) + 1
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    exec(compile(source, name, "exec"), vars(program))


def evaluate(source: str) -> object:
    return eval(source, vars(program))


def outcome(action: Callable[[str], object], source: str) -> dict[str, object]:
    try:
        value = action(source)
        return {"kind": "value", "text": short.repr(value), "data": as_data(value)}
    except MemoryError:
        vars(program).clear()  # Saying so takes some memory too.
        return {"kind": "memory"}
    except BaseException as error:
        return failure(error)


def as_data(value: object) -> object:
    """None stands for whatever JSON cannot hold, such as a function."""
    try:
        return json.loads(json.dumps(value, default=lambda _: None, allow_nan=False))
    except (TypeError, ValueError):
        return None


def failure(error: BaseException) -> dict[str, object]:
    frames = traceback.extract_tb(error.__traceback__)
    places = [(frame.filename, frame.lineno) for frame in frames if frame.filename in steps]
    if isinstance(error, SyntaxError) and error.filename in steps:
        kind, cause = "syntax", f"{type(error).__name__}: {error.msg}"
        places = [(error.filename, error.lineno)]
    else:
        kind = kind_of(error)
        summary = traceback.TracebackException.from_exception(error)
        cause = "".join(summary.format_exception_only()).strip()
    if not places:  # The lab's own call failed, as it does when a function has been renamed.
        return {"kind": "missing", "text": cause[:300]}
    file, line = places[-1]
    return {"kind": kind, "text": cause[:300], "step": steps[file], "line": line or 1}


def kind_of(error: BaseException) -> str:
    """Tells the learner's own errors from those that only this sandbox gives."""
    if isinstance(error, SystemExit) or is_deliberate(error):
        return "raised"
    if isinstance(error, OverflowError) and any(sign in str(error) for sign in PAST_32_BITS):
        return "memory"
    if isinstance(error, ModuleNotFoundError | ZoneInfoNotFoundError):
        return "no_module"
    asks_the_system = (
        isinstance(error, OSError | EOFError)
        or (isinstance(error, AttributeError) and error.obj in SYSTEM_MODULES)
        or (isinstance(error, RuntimeError) and "start new thread" in str(error))
    )
    return "outside" if asks_the_system else "failed"


def is_deliberate(error: BaseException) -> bool:
    """It comes from a `raise` or an `assert` that the learner wrote."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if not last or last.tb_frame.f_code.co_filename not in steps:
        return False
    return last.tb_frame.f_code.co_code[last.tb_lasti] == dis.opmap["RAISE_VARARGS"]


class WitWorld(wit_world.WitWorld):  # type: ignore[misc]
    def serve(self) -> None:
        # The streams that Python came with have no buffer, and lose the end of a long text.
        output = os.fdopen(1, "w", buffering=1, encoding="utf-8", errors="replace", closefd=False)
        sys.stdout = sys.stderr = output
        sys.modules["__main__"], sys.argv = program, [SCRIPT]
        vars(program).update(__file__=SCRIPT, search=search, ask_model=ask_model)
        report: dict[str, object] = {"kind": "value"}
        while True:
            action, source = json.loads(tell(report))
            report = outcome({"define": define, "evaluate": evaluate}[action], source)


for module in READY.split():
    import_module(module)
SYSTEM_MODULES = [import_module(name) for name in ("os", "socket", "_socket", "signal")]
sys.meta_path.append(StandardLibrary(Path(json.__file__).parents[1]))
sys.path.clear()
os.environ.clear()
time.sleep = lambda seconds: None  # A polite pause between requests must not hold up a check.
