"""A first `python run.py` against `pip install -r requirements.txt`, both with empty caches.

    python -m benchmarks.first_start [--without-pip]

Each works in a copy of the project, and downloads every package. run.py is timed from its start
until its server answers; pip's time leaves out making its environment.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
import venv
from pathlib import Path

from core.base.paths import ROOT
from scripts.app_in_browser import serving

EMPTY_CACHES = {"PIP_NO_CACHE_DIR": "1"}


def time_run_py(folder: Path) -> float:
    shutil.copytree(ROOT, folder / "lab", ignore=shutil.ignore_patterns(".venv", ".git", "__py*"))
    # A student has no uv yet.
    path = [each for each in os.get_exec_path() if not shutil.which("uv", path=each)]
    own = {"UV_CACHE_DIR": str(folder / "uv"), "RAG_LAB_HOME": str(folder / "data")}
    environment = os.environ | EMPTY_CACHES | own | {"PATH": os.pathsep.join(path)}
    command = (sys.executable, str(folder / "lab" / "run.py"), "--port")
    began = time.monotonic()
    with serving(environment, folder / "run.log", command) as app:
        urllib.request.urlopen(f"{app.url}/_stcore/health").close()
        seconds = time.monotonic() - began
    print((folder / "run.log").read_text("utf-8").strip())
    return seconds


def time_pip(folder: Path) -> float:
    venv.create(folder / "plain", with_pip=True)
    python = folder / "plain" / ("Scripts" if os.name == "nt" else "bin") / "python"
    command = [str(python), "-m", "pip", "install", "--quiet", "-r", "requirements.txt"]
    began = time.monotonic()
    subprocess.run(command, cwd=ROOT, env=os.environ | EMPTY_CACHES, check=True)
    return time.monotonic() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        ours = time_run_py(Path(name))
        print(f"python run.py, until it serves: {ours:.0f} s", flush=True)
        if "--without-pip" not in sys.argv:
            pips = time_pip(Path(name))
            print(f"pip install: {pips:.0f} s. run.py takes {ours / pips:.0%} of that.")


if __name__ == "__main__":
    main()
