import shutil
from pathlib import Path

import pytest

from core.visitors import store
from core.visitors.kept import Kept
from core.visitors.saver import Saver

DATA = Path(__file__).parents[1] / "data"


def kept(visitor="visitor", topic="fields"):
    return Kept(visitor, topic, Saver())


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


def test_what_a_full_disk_refused_is_written_once_there_is_room():
    saver = Saver()
    values = Kept("visitor", "fields", saver)
    values["short"] = "a"
    store._select("PRAGMA max_page_count = 1")  # SQLite then answers as it does on a full disk.
    values.update(long="x" * 100_000, replaced="y" * 100_000, deleted="z" * 100_000)
    values["replaced"] = "newer"
    del values["deleted"]
    saver.try_again()
    assert saver.problem.key == "problem.disk_full" and "long" not in kept()

    store._select("PRAGMA max_page_count = 100000")
    saver.try_again()
    assert (
        dict(kept()) == dict(values) == {"short": "a", "long": "x" * 100_000, "replaced": "newer"}
    )
    assert saver.problem is None


@pytest.mark.parametrize("format_", [1, 2, 3])
def test_every_store_format_keeps_its_runs_and_takes_values(home, format_):
    shutil.copy(DATA / f"store-format-{format_}.sqlite", home / "runs.sqlite")
    assert dict(kept(topic="guesses")) == ({"cot": "second"} if format_ == 3 else {})
    kept()["text"] = "mine"
    assert kept()["text"] == "mine"
    assert store.load_run("visitor", store.list_runs("visitor")[0].id)
