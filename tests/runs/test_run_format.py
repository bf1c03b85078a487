import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base.messages import BadInputError, LabError, Message
from core.retrieval.library import pages_of
from core.runs.events import Author, Event, EventKind, Passage
from core.runs.run import Ending, read_run
from core.visitors import store

DATA = Path(__file__).parents[1] / "data"
SAVED = (DATA / "run-format-1.json").read_bytes()
RUN = read_run(SAVED)

passages = st.builds(Passage, file=st.text(), page=st.integers(1, 2000), text=st.text())
events = st.builds(
    Event,
    kind=st.sampled_from(get_args(EventKind)),
    author=st.sampled_from(get_args(Author)),
    text=st.text(),
    tool=st.none() | st.text(),
    sources=st.lists(passages, max_size=2).map(tuple),
    step=st.integers(1, 99),
)
junk = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=3), st.lists, max_leaves=3
)


def test_format_1_opens_whole():
    assert json.loads(RUN.model_dump_json(exclude_unset=True)) == json.loads(SAVED)
    assert (RUN.ending, RUN.events[1].tool, RUN.events[2].sources[0].page) == (
        "answered",
        "usa_ict",
        8,
    )


@given(st.lists(events, max_size=4), st.sampled_from(get_args(Ending)), st.text())
def test_any_run_survives_saving(events, ending, answer):
    fields = {
        "events": tuple(events),
        "ending": ending,
        "answer": answer if ending == "answered" else None,
    }
    run = RUN.model_copy(update=fields)
    assert read_run(run.to_json().encode()) == run


@given(st.data())
def test_damage_anywhere_is_refused_plainly_or_harmless(data):
    fields = place = json.loads(SAVED)
    while True:
        key = data.draw(
            st.sampled_from(list(place) if isinstance(place, dict) else range(len(place)))
        )
        if not (isinstance(place[key], dict | list) and place[key] and data.draw(st.booleans())):
            break
        place = place[key]
    place[key] = data.draw(junk)
    try:
        run = read_run(json.dumps(fields).encode())
    except BadInputError as error:
        assert error.message.key in ("problem.run_damaged", "problem.run_newer")
    else:
        assert read_run(run.to_json().encode()).events == run.events


@pytest.mark.parametrize(
    ("data", "told"),
    [
        (SAVED[:-40], "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b"[]", "'format'"),
        (b'{"format": 1}', "'spec'"),
        (b'{"format": 2, "all": "different"}', "newer version"),
        (SAVED.replace(b'"answered"', b'"stopped"'), "'answer'"),
        (SAVED.replace(b'"sha256": "', b'"sha256": "../'), "sha256"),
        (b" " * 20_000_001, "20 MB"),
    ],
    ids=range(8),
)
def test_files_that_cannot_be_opened(data, told):
    with pytest.raises(BadInputError, match=told):
        read_run(data)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_run_as_notepad_or_powershell_saves_it(encoding):
    assert read_run(SAVED.decode().replace("\n", "\r\n").encode(encoding)) == RUN


def test_a_message_that_this_release_lacks_falls_back_to_its_english():
    assert Message(key="problem.future", text="It broke.").say("ko") == "It broke."


def test_a_stored_run_is_its_visitors_alone_and_an_unfinished_one_is_interrupted():
    store.save_run("a", RUN.model_copy(update={"ending": None, "answer": None}))
    assert store.load_run("a", RUN.id).ending == "interrupted"
    store.save_run("a", RUN)
    assert (store.load_run("a", RUN.id), store.list_runs("a")) == (
        RUN,
        [(RUN.id, RUN.spec.question)],
    )
    assert (store.load_run("b", RUN.id), store.list_runs("b")) == (None, [])


def test_store_format_1_opens(home):
    shutil.copy(DATA / "store-format-1.sqlite", home / "runs.sqlite")
    assert store.load_run("visitor", RUN.id) == RUN


def test_a_newer_store_is_left_alone(home):
    with closing(sqlite3.connect(home / "runs.sqlite")) as database:
        database.execute(f"PRAGMA user_version = {store.STORE_FORMAT + 1}")
    before = (home / "runs.sqlite").read_bytes()
    with pytest.raises(LabError, match="newer version"):
        store.save_run("visitor", RUN)
    assert (home / "runs.sqlite").read_bytes() == before


def test_a_saved_runs_passage_is_still_on_its_page_after_the_report_was_rewritten():
    found = next(event for event in RUN.events if event.sources)
    document = next(tool.document for tool in RUN.spec.tools if tool.name == found.tool)
    passage = found.sources[0]
    assert " ".join(passage.text.split()) in " ".join(pages_of(document)[passage.page - 1].split())
