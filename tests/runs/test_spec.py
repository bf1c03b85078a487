import json
from pathlib import Path

import pytest

from core.running.first_steps import first_step_spec, with_probabilities
from core.running.specs import new_spec
from core.runs.events import Event
from core.runs.run import Run, read_run
from core.runs.spec import SPECS, Exchange, ReactSpec, RunSpec

LINE = Event(kind="thought", author="learner", text="Hm.")


@pytest.mark.parametrize(
    ("strategy", "switch", "value"),
    [
        ("react", "mode", "shortlist"),
        ("react", "earlier", (Exchange(question="Hi", events=()),)),
        ("plain", "scratchpad", False),
        ("plain", "repeat_guard", False),
        ("plain", "corrects", False),
        ("plain", "grammar", True),
        ("plain", "first_step_only", True),
        ("first_step", "script", (LINE,)),
    ],
)
def test_a_switch_that_would_do_nothing_is_refused(settings, strategy, switch, value):
    with pytest.raises(ValueError, match=f"'{strategy}' ignores {switch}"):
        new_spec("Hi", settings).changed(strategy=strategy, **{switch: value})


def test_a_new_strategy_may_not_leave_a_switch_unread(settings):
    with pytest.raises(ValueError, match="ignores probe"):
        with_probabilities(first_step_spec("Hi", settings)).changed(strategy="react")


@pytest.mark.parametrize(
    "fields",
    [{"max_step": 1}, {"max_steps": "many"}, {"strategy": "guess"}, {"timeout": float("inf")}],
)
def test_a_wrong_name_or_value_is_refused(settings, fields):
    with pytest.raises(ValueError, match=next(iter(fields))):
        new_spec("Hi", settings).changed(**fields)


@pytest.mark.parametrize(
    ("strategy", "switch", "value"),
    [("plain", "corrects", False), ("solve", "script", [LINE.model_dump()])],
)
def test_a_stored_run_with_such_a_switch_still_opens_and_can_be_changed(
    settings, strategy, switch, value
):
    stored = json.loads(Run(spec=new_spec("Hi", settings, strategy="plain")).to_json())
    stored["spec"] |= {"strategy": strategy, switch: value}
    spec = read_run(json.dumps(stored).encode()).spec
    assert spec.changed(temperature=1).changed(temperature=0) == spec


@pytest.mark.parametrize("strategy", SPECS)
def test_each_strategy_has_its_own_class_and_the_same_json(settings, strategy):
    react = new_spec("Hi", settings)
    spec, as_json = react.changed(strategy=strategy), react.model_dump_json()
    assert spec.model_dump_json() == as_json.replace('"react"', f'"{strategy}"')
    stored = read_run(Run(spec=spec).to_json().encode()).spec
    for same in (stored, RunSpec(**vars(spec)), RunSpec.model_validate(spec.model_dump())):
        assert (type(same), same) == (SPECS[strategy], spec)
    assert (spec.mode, spec.probe, spec.code, spec.corrects) == ("model_decides", None, (), True)


def test_a_strategy_has_only_its_own_switches(settings):
    assert {"mode", "probe", "earlier"}.isdisjoint(ReactSpec.model_fields)
    assert not hasattr(new_spec("Hi", settings), "max_step")


def test_the_json_keeps_the_order_that_stored_runs_are_hashed_in():
    sample = json.loads((Path(__file__).parents[1] / "data" / "run-format-1.json").read_bytes())
    written = list(RunSpec.model_validate(sample["spec"]).model_dump())
    assert [name for name in written if name in sample["spec"]] == list(sample["spec"])
