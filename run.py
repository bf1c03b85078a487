"""Sets up .venv on first use, then serves the app, runs a command, or tests.

    python run.py              serve the app
    python run.py ask "..."    or any other command of rag-lab
    python run.py test         ruff, mypy and pytest
    python run.py test --all   with the slow tests too; any other arguments run pytest alone

It uses only the standard library, since it runs before anything is installed.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / ("python.exe" if os.name == "nt" else "python"))
LOG = VENV / "install.log"
WHEELS_ONLY = "--only-binary=:all:"  # Students have no compiler.
OPTIONAL = "# only for"
PIP_INSTALL = [PYTHON, "-m", "pip", "install", WHEELS_ONLY, "--disable-pip-version-check"]
STATIC_CHECKS = [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"]]
IN_PARALLEL = ["--numprocesses=3", "--dist=worksteal"]
LOG_LINES_SHOWN = 12
NEWEST_PYTHON, FETCHED_PYTHON = (3, 14), "3.13"  # A new Python lacks some wheels for months.
CONSTRAINTS = "constraints.txt"


def step(doing: str, command: list[str]) -> bool:
    """One line of progress, on standard error: standard output may have to be JSON alone."""
    began = time.monotonic()
    with LOG.open("ab") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, cwd=ROOT)
    print(f"{doing} ", end="", file=sys.stderr, flush=True)
    while process.poll() is None:
        try:
            process.wait(2)
        except subprocess.TimeoutExpired:
            print(".", end="", file=sys.stderr, flush=True)
    outcome = "failed" if process.returncode else f"{time.monotonic() - began:.0f} s"
    print(f" {outcome}", file=sys.stderr)
    return not process.returncode


def give_up(advice: str) -> None:
    last_lines = LOG.read_text("utf-8", "replace").splitlines()[-LOG_LINES_SHOWN:]
    sys.exit("\n".join([*last_lines, "", advice, f"All of the output is in {LOG}."]))


def make_venv() -> None:
    made = VENV / "made"
    if made.exists() and Path(PYTHON).exists():
        return
    new_venv(sys.executable)
    if sys.version_info[:2] > NEWEST_PYTHON and (older := python_with_every_wheel()):
        new_venv(older)
    made.touch()


def new_venv(python: str) -> None:
    shutil.rmtree(VENV, ignore_errors=True)
    VENV.mkdir(exist_ok=True)
    if not step("Making .venv", [python, "-m", "venv", str(VENV)]):
        give_up("Could not create .venv. On Debian or Ubuntu, install python3-venv first.")


def python_with_every_wheel() -> str | None:
    """uv finds one on this computer, or else fetches one into a folder of its own."""
    uv, wanted = find_uv(), ["--no-project", "--python", FETCHED_PYTHON]
    if uv and step(f"Getting Python {FETCHED_PYTHON}", [uv, "run", *wanted, "python", "-V"]):
        where = [uv, "python", "find", "--no-project", "--system", FETCHED_PYTHON]
        if found := subprocess.run(where, capture_output=True, encoding="utf-8").stdout.strip():
            return found
    print("Going on with your own Python, for which some parts may be missing.", file=sys.stderr)
    return None


def find_uv() -> str | None:
    """uv installs several times faster than pip, even counting the time to fetch it."""
    if not (shutil.which("uv") or shutil.which("uv", path=PROGRAMS)):
        step("Fetching the installer uv", [*PIP_INSTALL, "uv"])
    return shutil.which("uv", path=PROGRAMS) or shutil.which("uv")


def share_pips_mirror() -> None:
    """uv does not read pip's settings, and a campus may allow only its own mirror."""
    asked = [PYTHON, "-m", "pip", "config", "get", "global.index-url"]
    mirror = os.environ.get("PIP_INDEX_URL") or subprocess.run(asked, capture_output=True).stdout
    if mirror and not any(name.startswith("UV_") and "INDEX" in name for name in os.environ):
        os.environ["UV_DEFAULT_INDEX"] = os.fsdecode(mirror).strip()


def parts_of(file: str) -> dict[str, list[str]]:
    """A requirements file's lines, by the feature that they alone serve. "" has all the others."""
    parts: dict[str, list[str]] = {"": []}
    for line in (ROOT / file).read_text("utf-8").splitlines():
        if line.startswith("-r "):
            for feature, lines in parts_of(line.removeprefix("-r ")).items():
                parts.setdefault(feature, []).extend(lines)
        elif requirement := line.partition("#")[0].strip():
            parts.setdefault(line.partition(OPTIONAL)[2].strip(), []).append(requirement)
    return parts


def install(installer: list[str], file: str) -> bool:
    """The tested versions, or else others, or else all that has a wheel for this computer."""
    if step("Installing packages, this once", [*installer, "-c", CONSTRAINTS, "-r", file]):
        return True
    if step("Installing other versions of them", [*installer, "-r", file]):
        return True
    parts = parts_of(file)
    needed = parts.pop("")
    if not step("Installing the packages that every lesson needs", [*installer, *needed]):
        return False
    for feature, lines in parts.items():
        if not step(f"Installing {feature}", [*installer, *needed, *lines]):
            print(f"The lab will work without {feature}.", file=sys.stderr)
    return True


def set_up(requirements: str) -> None:
    """Install what is missing. A step counts as done only once its stamp is written."""
    make_venv()
    files = [*sorted(ROOT.glob("requirements*.txt")), ROOT / CONSTRAINTS]
    wanted = b"".join(path.read_bytes() for path in files)
    stamp = VENV / f"{requirements}-{hashlib.sha256(wanted).hexdigest()[:16]}"
    if stamp.exists():
        return
    if uv := find_uv():
        share_pips_mirror()
    if not (uv and install([uv, "pip", "install", "--python", PYTHON, WHEELS_ONLY], requirements)):
        print("Using pip, which takes a few minutes.", file=sys.stderr)
        if not install(PIP_INSTALL, requirements):
            give_up("The packages could not be installed. Check your network, and run this again.")
    stamp.touch()


def test(pytest_arguments: list[str]) -> int:
    """The checks run side by side, since the browser tests spend much of their time waiting."""
    checks = [["pytest", *pytest_arguments]]
    if pytest_arguments in ([], ["--all"]):
        checks = [*STATIC_CHECKS, ["pytest", *IN_PARALLEL, *pytest_arguments]]
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Tests start the app dozens of times.
    running = [subprocess.Popen([PYTHON, "-m", *check], cwd=ROOT) for check in checks]
    failed = [process.args for process in running if process.wait()]
    for command in failed:
        print("Failed:", command, file=sys.stderr)
    return int(bool(failed))


def main(arguments: list[str]) -> int:
    if sys.version_info[:2] < (3, 11):
        sys.exit(f"This needs Python 3.11 or newer, and yours is {sys.version.split()[0]}.")
    if sysconfig.get_platform() in ("win-arm64", "win32"):
        sys.exit("Install the 64-bit (x64) Python from python.org, which runs on ARM laptops too.")
    if arguments[:1] == ["test"]:
        set_up("requirements-dev.txt")
        return test(arguments[1:])

    set_up("requirements.txt")
    command = [PYTHON, str(ROOT / "launch.py"), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # Become the app, so that a signal to this process reaches it.
    # Ctrl-C reaches the app too. If it raised here, call() would kill the app in its clean-up.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
