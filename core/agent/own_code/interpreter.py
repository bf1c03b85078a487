"""CPython in WebAssembly, built once on this computer from two installed packages.

The build downloads nothing. Its result is machine code, which a new process loads at once.
"""

import hashlib
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from core.base.log import log
from core.base.messages import LabError, Progress, message, quietly, storage_error
from core.base.optional import needs
from core.base.paths import ASSETS, data_folder, home

SOURCE = ASSETS / "sandbox"
# -P keeps this folder's modules from hiding the standard library's.
PROCESS = [sys.executable, "-P", str(Path(__file__).with_name("wasm_process.py"))]


def compiled_file() -> Path:
    return home() / "sandbox" / f"python-{_fingerprint()}.cwasm"


def build(progress: Progress = quietly) -> Path:
    """The compiled file. It is made if it is not there yet."""
    compiled = compiled_file()
    try:
        with FileLock(data_folder("sandbox") / "build.lock"):
            if not compiled.exists():
                progress(message("doing.building_python"), None)
                _compile(compiled)
    except OSError as error:
        raise storage_error(error) from error
    return compiled


def start(*limits: int) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [*PROCESS, "run", str(build()), *map(str, limits)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),  # only on Windows
    )


def _compile(compiled: Path) -> None:
    for outdated in compiled.parent.glob("*.cwasm"):
        with suppress(OSError):  # On Windows, an older app may still have it open.
            outdated.unlink()
    done = subprocess.run([*PROCESS, "build", str(SOURCE), str(compiled)], capture_output=True)
    if done.returncode:
        errors = done.stderr.decode(errors="replace").strip()
        log.error("Python for WebAssembly was not built: %s", errors)
        raise LabError("sandbox", cause=errors.rpartition("\n")[2][:300] or done.returncode)


@cache
def _fingerprint() -> str:
    with needs("wasmtime"):  # `version` raises an ImportError for a package that is not there.
        versions = f"{version('wasmtime')} {version('componentize-py')}"
    sources = [(SOURCE / name).read_text(encoding="utf-8") for name in ("inside.py", "world.wit")]
    return hashlib.sha256("".join([versions, *sources]).encode()).hexdigest()[:16]
