import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from core.base.messages import LabError
from core.visitors import database, store

RELEASED = Path(__file__).parents[1] / "data" / "store-format-2.sqlite"
DAMAGE = {
    "not a database": lambda data: b"This is no database. " * 500,
    "cut off": lambda data: data[:5000],
    "pages overwritten": lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
}


@pytest.mark.parametrize("first", ["read", "write"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_store_is_set_aside_and_work_goes_on(home, damage, first):
    damaged = DAMAGE[damage](RELEASED.read_bytes())
    (home / "runs.sqlite").write_bytes(damaged)
    if first == "read":
        assert store.load_kept("me", "review") == {}
    store.save_kept("me", "review", "quiz.stop", "b")
    assert store.load_kept("me", "review") == {"quiz.stop": "b"}
    (aside,) = home.glob("runs.damaged-*.sqlite")
    assert aside.read_bytes()[4096 : len(damaged)] == damaged[4096:]
    assert aside.name in database.losses[home / "runs.sqlite"].text


@pytest.mark.skipif(os.name == "nt", reason="Windows will not delete an open file.")
def test_a_deleted_data_folder_is_told_and_new_work_reaches_the_disk(home):
    store.save_kept("me", "review", "old", "a")
    shutil.rmtree(home)
    store.save_kept("me", "review", "new", "b")
    assert database.losses[home / "runs.sqlite"].key == "problem.store_deleted"
    with closing(sqlite3.connect(home / "runs.sqlite")) as on_disk:
        assert on_disk.execute("SELECT name FROM kept").fetchall() == [("new",)]


def test_a_full_disk_is_named_and_loses_nothing():
    store.save_kept("me", "review", "old", "a")
    store._select("PRAGMA max_page_count = 1")  # SQLite then answers as it does on a full disk.
    with pytest.raises(LabError, match="The disk is full"):
        store.save_kept("me", "fields", "text", "x" * 100_000)
    assert store.load_kept("me", "review") == {"old": "a"}
