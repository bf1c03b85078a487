import shutil
from pathlib import Path

import pytest

from core.visitors import store
from core.visitors.kept import Kept

DATA = Path(__file__).parents[1] / "data"


def kept(visitor="visitor", topic="fields"):
    return Kept(visitor, topic, lambda problem: None)


def test_values_outlive_a_restart_apart_from_other_visitors_and_topics():
    values = {"text": "일본 보고서 \ud800", "on": True, "heat": 0.7, "seen": ["a"], "gone": 1}
    before = kept()
    before.update(values)
    del before["gone"], values["gone"]
    assert list(kept().items()) == list(values.items())
    assert not kept("another") and not kept(topic="guesses")


def test_two_writers_keep_each_others_values():
    one, other = kept(), kept()
    one["japan"], other["usa"] = "first", "second"
    assert dict(kept()) == {"japan": "first", "usa": "second"}


def test_looking_writes_nothing(home):
    assert kept().get("text") is None
    assert not list(home.iterdir())


def test_a_value_that_cannot_be_stored_stays_in_memory_and_is_reported(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("RAG_LAB_HOME", str(tmp_path / "file" / "folder"))
    problems = []
    values = Kept("visitor", "fields", problems.append)
    values["text"] = "mine"
    assert values["text"] == "mine" and problems[-1] is not None


@pytest.mark.parametrize("format_", [1, 2, 3])
def test_every_store_format_keeps_its_runs_and_takes_values(home, format_):
    shutil.copy(DATA / f"store-format-{format_}.sqlite", home / "runs.sqlite")
    assert dict(kept(topic="guesses")) == ({"cot": "second"} if format_ == 3 else {})
    kept()["text"] = "mine"
    assert kept()["text"] == "mine"
    assert store.load_run("visitor", store.list_runs("visitor")[0].id)
