import gc
from collections import deque
from dataclasses import dataclass, replace

import pytest

from core.base.messages import LabError
from core.running import runner
from core.running.specs import new_spec
from core.runs.live_run import LiveRun
from core.runs.run import Run
from core.visitors import in_memory, limits, store, uploads
from core.visitors.limits import OwnKeySeat
from tests.openai_server import final

ANN, BEN, OWNER = "guest-ann", "guest-ben", "owner"
MEGABYTE = 2**20


@pytest.fixture(autouse=True)
def nothing_spent(monkeypatch):
    for limit in (limits.REQUESTS, limits.FILE_JOBS):
        monkeypatch.setattr(limit, "_uses", deque())


def narrow(monkeypatch, limit, each, in_all):
    monkeypatch.setattr(limit, "each", each)
    monkeypatch.setattr(limit, "in_all", in_all)


def refusal(work, *arguments):
    with pytest.raises(LabError) as caught:
        work(*arguments)
    return caught.value.message.key.removeprefix("problem.")


def test_a_guest_keeps_their_newest_runs_and_an_owner_all(settings):
    runs = [Run(spec=new_spec(f"Question {n}?", settings)) for n in range(limits.RUNS_KEPT + 2)]
    for run in runs:
        store.save_run(ANN, run)
        store.save_run(OWNER, run)
    assert [each.id for each in store.list_runs(ANN)] == [run.id for run in runs[:1:-1]]
    assert len(store.list_runs(OWNER)) == len(runs)


def test_what_guests_store_is_limited_for_each_and_in_all(monkeypatch):
    narrow(monkeypatch, limits.STORED, 2, 3)
    large = "x" * int(1.6 * MEGABYTE)
    store.save_kept(ANN, "fields", "a", large)
    assert refusal(store.save_kept, ANN, "fields", "b", large) == "stored_each"
    assert refusal(store.save_kept, BEN, "fields", "a", large) == "stored_in_all"
    assert list(store.load_kept(ANN, "fields")) == ["a"]
    store.save_kept(OWNER, "fields", "a", large * 2)
    store.save_kept(ANN, "fields", "a", None)
    store.save_kept(BEN, "fields", "a", large)


def test_uploads_are_limited_for_each_and_in_all(monkeypatch):
    narrow(monkeypatch, limits.UPLOADED, 0.001, 0.0015)
    notes = b"Some notes. " * 80
    assert refusal(uploads.add, ANN, "big.txt", b"x" * (5 * MEGABYTE + 1)) == "file_too_large"
    uploads.add(ANN, "a.txt", notes)
    assert refusal(uploads.add, ANN, "b.txt", notes + b"b") == "uploaded_each"
    assert refusal(uploads.set_table, BEN, "c.csv", b"a,b\n" + b"1,2\n" * 240) == "uploaded_in_all"
    assert uploads.add(OWNER, "d.txt", notes * 9) == "added"


def test_only_guests_expire_and_all_of_theirs_goes(home, settings):
    for visitor in (ANN, OWNER):
        uploads.add(visitor, "notes.txt", f"The notes of {visitor}.".encode())
        uploads.set_table(visitor, "rows.csv", f"name,age\n{visitor},3\n".encode())
        store.save_run(visitor, Run(spec=new_spec("Why?", settings)))
        store.save_kept(visitor, "fields", "name", '"x"')

    def rows(visitor):
        query = "SELECT count(*) FROM {} WHERE visitor = ?"
        return [store._select(query.format(table), visitor)[0][0] for table in store.TABLES]

    before = rows(ANN)
    uploads.expire_guests()
    assert rows(ANN) == before
    uploads.expire_guests(idle_seconds=0)
    assert (sum(rows(ANN)), rows(OWNER)) == (0, before)
    assert len(list((home / "uploads").iterdir())) == 2
    tables = store._select("SELECT name FROM sqlite_master WHERE type = 'table'")
    assert {name for (name,) in tables} == {*store.TABLES, "guests"}


def test_requests_are_limited_by_the_hour(monkeypatch, server, settings):
    narrow(monkeypatch, limits.REQUESTS, 1, 2)
    server.script(otherwise=lambda request: final("So."))

    def ask(guest):
        seated = replace(settings, seat=OwnKeySeat(guest))
        run = runner.finish(runner.start(new_spec("Why?", seated, embeddings=False), seated))
        return run.answer or run.problem.key.removeprefix("problem.")

    results = [ask(guest) for guest in (ANN, ANN, BEN, "guest-cho")]
    assert (results, len(server.requests)) == (
        ["So.", "requests_each", "So.", "requests_in_all"],
        2,
    )
    monkeypatch.setattr(limits, "HOUR_SECONDS", 0)
    assert ask(ANN) == "So."


def test_a_run_waits_for_a_place_on_a_busy_server(monkeypatch, server, settings):
    monkeypatch.setattr(limits, "RUNS_AT_ONCE", 1)
    server.script(final("So."))
    seated = replace(settings, seat=OwnKeySeat(ANN))
    spec = new_spec("Why?", seated, embeddings=False)
    with limits.queue.turn(LiveRun(spec), at_once=1):
        live = runner.start(spec, seated)
        doing = next(now.doing for now in runner.follow(live) if now.doing)
        assert doing.key == "doing.server_busy"
    assert runner.finish(live).answer == "So."


@dataclass
class Person:
    busy: bool = False


def test_idle_visitors_leave_memory_unless_busy_or_in_an_open_tab():
    people = in_memory.InMemory()
    in_a_tab = people.see("tab", Person)
    people.see("busy", lambda: Person(busy=True))
    for number in range(2000):
        people.see(str(number), Person)
    assert len(people) == in_memory.MOST_IN_MEMORY + 1
    people.let_go(idle_seconds=0)
    gc.collect()
    assert len(people) == 2
    assert people.see("tab", Person) is in_a_tab and people.see("busy", Person).busy
