"""run.py, and the wheels that it will look for on each platform that the docs name."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from uv import find_uv_bin

import run
from core.base.messages import LabError
from core.base.pinned_models import GRANITE
from core.cli import terminal
from core.models.builtin import server

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
# uv's name for a platform, and the oldest macOS. On these, every package has a wheel.
WHOLE = [
    *(("x86_64-manylinux_2_28", "", python) for python in PYTHONS),
    *(("x86_64-pc-windows-msvc", "", python) for python in PYTHONS),
    *(("x86_64-apple-darwin", "13.0", python) for python in PYTHONS[:-1]),
    *(("aarch64-apple-darwin", "13.0", python) for python in PYTHONS[:-1]),
    ("aarch64-apple-darwin", "14.0", "3.14"),
]
# Here run.py leaves out the optional parts that have none.
IN_PART = [("x86_64-apple-darwin", "13.0", "3.14"), ("aarch64-apple-darwin", "13.0", "3.14")]


def resolve(target, *more):
    platform, macos, python = target
    parts = run.parts_of("requirements.txt")
    lines = parts[""] if target in IN_PART else [line for part in parts.values() for line in part]
    options = [
        "--python",
        sys.executable,
        "--python-version",
        python,
        "--python-platform",
        platform,
    ]
    return subprocess.run(
        [find_uv_bin(), "pip", "compile", "--quiet", run.WHEELS_ONLY, *options, *more, "-"],
        input="\n".join(lines),
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": macos or "13.0"},
        capture_output=True,
        encoding="utf-8",
    )


@pytest.mark.slow
def test_the_requirements_resolve_to_wheels_on_every_platform():
    first = resolve(WHOLE[0])  # It fills uv's cache for the others.
    if "Failed to fetch" in first.stderr and not os.environ.get("CI"):
        pytest.skip("The package index cannot be reached.")
    with ThreadPoolExecutor(4) as pool:
        results = dict(zip(WHOLE + IN_PART, pool.map(resolve, WHOLE + IN_PART), strict=True))
    assert {target: done.stderr for target, done in results.items() if done.returncode} == {}
    tested = ("--constraints", str(run.ROOT / run.CONSTRAINTS))
    for target in (WHOLE[0], WHOLE[6], WHOLE[-1]):
        assert resolve(target, *tested).stderr == ""
    # Later releases need an OpenSSL that Windows and macOS do not have.
    for target in (target for target in WHOLE if "linux" not in target[0]):
        assert re.search(r"ladybug==0\.1[78]\.", results[target].stdout)


@pytest.fixture
def install(monkeypatch, tmp_path):
    """Runs set_up with the commands noted, not run. Those for which `fails` is true fail."""
    monkeypatch.setattr(run, "VENV", tmp_path)
    monkeypatch.setattr(run, "LOG", tmp_path / "install.log")
    run.LOG.write_text("error: no route to the index", "utf-8")
    monkeypatch.setattr(run, "make_venv", lambda: None)
    monkeypatch.setattr(run, "share_pips_mirror", lambda: None)

    def set_up(uv, fails=lambda command: False):
        commands = []

        def step(doing, command):
            commands.append(" ".join(command))
            return not fails(commands[-1])

        monkeypatch.setattr(run, "step", step)
        monkeypatch.setattr(run, "find_uv", lambda: uv)
        run.set_up("requirements.txt")
        return commands

    return set_up


def test_uv_installs_once_and_no_test_tool(install):
    (command,) = install("uv")
    assert command.startswith("uv pip install") and command.endswith(
        "-c constraints.txt -r requirements.txt"
    )
    assert install("uv") == []
    assert not [line for line in run.parts_of("requirements.txt")[""] if "pytest" in line]


@pytest.mark.parametrize("uv", [None, "uv"])
def test_pip_takes_over_where_uv_is_missing_or_fails(install, uv):
    assert "-m pip install" in install(uv, lambda command: command.startswith("uv"))[-1]


def test_a_part_with_no_wheel_is_left_out_and_named(install, capsys):
    commands = install("uv", lambda command: " -r " in command or "ladybug" in command)
    assert capsys.readouterr().err == "The lab will work without the graph tool.\n"
    assert any("chromadb" in command for command in commands[3:])


def test_other_versions_are_taken_only_if_the_tested_ones_fail(install):
    _, second = install("uv", lambda command: " -c " in command)
    assert second.startswith("uv") and second.endswith(":all: -r requirements.txt")


def test_the_tested_versions_meet_the_requirements_and_name_no_server():
    lines = (run.ROOT / run.CONSTRAINTS).read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    assert not any(pin.url for pin in pins)
    versions = {pin.name: str(pin.specifier)[2:] for pin in pins}
    for part in run.parts_of("requirements.txt").values():
        for wanted in (each for each in map(Requirement, part) if not each.marker):
            assert versions[wanted.name] in wanted.specifier, wanted


@pytest.mark.parametrize("is_had", [True, False])
def test_a_python_that_is_too_new_gets_an_older_one_or_goes_on(monkeypatch, tmp_path, is_had):
    """The real uv, kept offline, and asked for this Python or for one that does not exist."""
    made, here = [], "{}.{}".format(*sys.version_info)
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")
    monkeypatch.setenv("PATH", str(Path(sys._base_executable).parent), os.pathsep)
    changes = {"ROOT": tmp_path, "VENV": tmp_path, "LOG": tmp_path / "log", "NEWEST_PYTHON": (3, 0)}
    changes |= {"FETCHED_PYTHON": here if is_had else "3.99", "find_uv": find_uv_bin}
    for name, value in (changes | {"new_venv": made.append}).items():
        monkeypatch.setattr(run, name, value)
    run.make_venv()
    assert len(made) == 1 + is_had and all(map(os.path.isfile, made))
    assert (tmp_path / "made").exists()


def test_a_failed_install_shows_why_and_is_tried_again(install):
    with pytest.raises(SystemExit, match="no route to the index"):
        install("uv", lambda command: True)
    assert install("uv")


def test_without_llama_cpp_nothing_is_downloaded_and_the_cure_is_named(monkeypatch, tmp_path, home):
    (tmp_path / "xllamacpp.py").write_text("raise ImportError('DLL load failed')", "utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(LabError, match=r"Visual C\+\+"):
        server.install(GRANITE)
    assert not (home / "models").exists()
    with pytest.raises(LabError, match="pip install xllamacpp"):
        server.Server(tmp_path / "own.gguf").endpoint()


def test_korean_windows_gets_korean(monkeypatch):
    monkeypatch.delenv("LC_ALL")
    monkeypatch.delenv("LANG", raising=False)
    monkeypatch.setattr("locale.setlocale", lambda category: "Korean_Korea.949")
    assert terminal.language() == "ko"
