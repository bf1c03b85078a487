import pytest

from core.running.specs import first_step_spec, new_spec, with_probe
from core.runs.events import Event
from core.runs.run import Run, read_run
from core.runs.spec import Exchange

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
        with_probe(first_step_spec("Hi", settings)).changed(strategy="react")


@pytest.mark.parametrize(
    "fields",
    [{"max_step": 1}, {"max_steps": "many"}, {"strategy": "guess"}, {"timeout": float("inf")}],
)
def test_a_wrong_name_or_value_is_refused(settings, fields):
    with pytest.raises(ValueError, match=next(iter(fields))):
        new_spec("Hi", settings).changed(**fields)


def test_a_stored_run_with_such_a_switch_still_opens_and_can_be_changed(settings):
    spec = new_spec("Hi", settings, strategy="plain").model_copy(update={"corrects": False})
    run = read_run(Run(spec=spec).to_json().encode())
    assert run.spec.changed(temperature=1).changed(temperature=0) == spec
