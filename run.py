"""Sets up .venv on first use, then serves the app, runs a command, or tests.

    python run.py              serve the app
    python run.py ask "..."    or any other command of rag-lab
    python run.py test         ruff, mypy and pytest; further arguments go to pytest alone

It uses only the standard library, since it runs before anything is installed.
"""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
IN_PARALLEL = ["pytest", "--numprocesses=2", "--dist=loadfile"]


def succeeds(*command: str) -> bool:
    # Standard output is kept for the command's own result, which may be JSON.
    return subprocess.call(command, stdout=sys.stderr, cwd=ROOT) == 0


def set_up(requirements: str) -> None:
    """Install what is missing. A step counts as done only once its stamp is written."""
    made = VENV / "made"
    if not (made.exists() and Path(PYTHON).exists()):
        if not succeeds(sys.executable, "-m", "venv", "--clear", str(VENV)):
            sys.exit("Could not create .venv. On Debian or Ubuntu, install python3-venv first.")
        made.touch()

    wanted = b"".join(path.read_bytes() for path in sorted(ROOT.glob("requirements*.txt")))
    stamp = VENV / f"{requirements}-{hashlib.sha256(wanted).hexdigest()[:16]}"
    if not stamp.exists():
        print("Installing packages into .venv. This takes a few minutes, once.", file=sys.stderr)
        install = ("install", "--quiet", "--prefer-binary", "--disable-pip-version-check")
        if not succeeds(PYTHON, "-m", "pip", *install, "-r", requirements):
            sys.exit("The packages could not be installed. Check your network, and run this again.")
        stamp.touch()


def test(pytest_arguments: list[str]) -> int:
    """The checks run side by side, since the browser tests spend much of their time waiting."""
    checks = [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], IN_PARALLEL]
    running = [
        subprocess.Popen([PYTHON, "-m", *check], cwd=ROOT)
        for check in ([["pytest", *pytest_arguments]] if pytest_arguments else checks)
    ]
    failed = [process.args for process in running if process.wait()]
    for command in failed:
        print("Failed:", command, file=sys.stderr)
    return int(bool(failed))


def main(arguments: list[str]) -> int:
    if not (3, 11) <= sys.version_info[:2] <= (3, 14):
        sys.exit(f"This needs Python 3.11 to 3.14, and yours is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        set_up("requirements-dev.txt")
        return test(arguments[1:])

    set_up("requirements.txt")
    command = [PYTHON, str(ROOT / "launch.py"), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # Become the app, so that a signal to this process reaches it.
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
