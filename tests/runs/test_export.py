import re
from dataclasses import replace

import pytest

from core.running import forks, runner
from core.running.specs import new_spec
from core.runs.export import FORMATS, as_markdown
from core.runs.run import Run, read_run
from tests.openai_server import action, final


def authors(run):
    return re.findall(r"\*\*\d+\. .* \(written by (.*)\)\*\*", as_markdown([("", run)], "en"))[1:]


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_run_that_is_going_says_so(settings, suffix):
    assert "Still running" in FORMATS[suffix]([("", Run(spec=new_spec("Hi", settings)))], "en")


def test_a_fork_says_which_model_wrote_which_line(ask, server, settings):
    first, other = ask(action("usa_ict", "laws"), final("A.")), replace(settings, model="b_*2*")
    place = next(at for at, event in enumerate(first.events) if event.kind == "observation")
    server.script(final("B."))
    fork = runner.finish(runner.start(forks.fork(first, place, "Mine.", "usa_ict", other), other))
    later = ["you", *[r"the model b\_\*2\*"] * 2]
    assert authors(read_run(fork.to_json().encode())) == ["the model test-model"] * 3 + later

    as_released = re.sub(r',\s*"model": "test-model"', "", fork.to_json())
    assert authors(read_run(as_released.encode())) == ["the model of the original run"] * 3 + later
