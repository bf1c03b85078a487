"""Every public name of release 0.1 imports from its old path, and takes its old arguments."""

import inspect
import json
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

RELEASED = json.loads((Path(__file__).parent / "data" / "released-api.json").read_text("utf-8"))


@pytest.mark.parametrize("module", RELEASED)
def test_released_names_take_their_arguments(module):
    for name, arguments in RELEASED[module].items():
        found = reduce(getattr, name.split("."), import_module(module))
        if arguments is not None:
            now = [p for p in inspect.signature(found).parameters.values() if p.name != "self"]
            now = [p for p in now if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
            assert set(arguments) <= {p.name for p in now}, name
            in_order = [p.name for p in now if p.kind != p.KEYWORD_ONLY][: len(arguments)]
            assert in_order == arguments[: len(in_order)], name
            assert all(p.default is not p.empty for p in now if p.name not in arguments), name


def test_an_old_path_gives_the_very_same_object():
    from core.recordings import Take

    from core import runner
    from core.course.recordings import RecordingKey
    from core.running.runner import start

    assert (Take, runner.start) == (RecordingKey, start)
    with pytest.raises(ImportError):
        from core.trace import nothing  # noqa: F401
