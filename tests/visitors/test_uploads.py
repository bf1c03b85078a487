import errno
import hashlib
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from core.base.messages import BadInputError, LabError, quietly
from core.base.pinned_models import HubFile
from core.course import book_reports
from core.retrieval.search import open_retriever
from core.running.specs import SEARCH
from core.tools.lookup import kit_tool
from core.visitors import store, uploads

OTTERS = b"Otters hold hands while they sleep."


def test_the_same_file_adds_nothing_and_new_content_replaces_the_old():
    assert uploads.add("a", "내 노트.TXT", OTTERS) == "added"
    assert uploads.add("a", "copy.txt", OTTERS) == "known"
    (old,) = store.list_sources("a")
    store.save_source("a", old._replace(name="notes"))
    assert uploads.add("a", "내 노트.TXT", b"Beavers build dams.") == "replaced"
    (new,) = store.list_sources("a")
    assert (new.name, uploads.may_open("a", old.document)) == ("notes", False)
    with pytest.raises(BadInputError):
        uploads.add("a", "내 노트.TXT", b"")
    assert store.list_sources("a") == [new]


def test_an_upload_is_its_visitors_and_goes_with_its_last_owner(home, downloaded):
    for visitor in "ab":
        uploads.add(visitor, "notes.txt", OTTERS)
    (source,) = store.list_sources("a")
    search = SEARCH["small"].changed(embeddings="builtin")
    assert (uploads.may_open("c", source.document), store.list_sources("c")) == (False, [])
    uploads.delete("a", source)
    assert open_retriever(source.document, search, None).invoke("otters")
    uploads.delete("b", source)
    kept = (path for path in home.rglob("*") if path.is_file() and "models" not in path.parts)
    assert [path for path in kept if b"hold hands" in path.read_bytes()] == []


def test_a_visitor_has_one_table_and_a_bad_one_replaces_nothing():
    uploads.set_table("a", "one.csv", b"n\n1\n")
    uploads.set_table("a", "two.CSV", b"n\n2\n")
    with pytest.raises(BadInputError):
        uploads.set_table("a", "three.csv", b"")
    (source,) = store.list_sources("a", tables=True)
    assert kit_tool(source.tool).call("SELECT n FROM data", "en") == "n: 2"
    assert store.list_sources("a") == []


@pytest.mark.parametrize("add", [uploads.add, uploads.set_table])
@pytest.mark.parametrize(
    "full", ["core.retrieval.library.write_whole", "core.visitors.store.save_source"]
)
def test_on_a_full_disk_the_old_file_stays(home, monkeypatch, add, full):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    is_table = add is uploads.set_table
    file = "a.csv" if is_table else "a.txt"
    add("a", file, b"n\n1\n")
    old = store.list_sources("a", tables=is_table)
    assert uploads.replaced_by("a", file, b"n\n1\n", table=is_table) == ""
    assert uploads.replaced_by("a", file, b"n\n2\n", table=is_table) == file
    monkeypatch.setattr(full, no_room)
    with pytest.raises(OSError, match="No space"):
        add("a", file, b"n\n2\n")
    assert store.list_sources("a", tables=is_table) == old
    assert [copy.read_bytes() for copy in (home / "uploads").iterdir()] == [b"n\n1\n"]


def test_a_copy_that_a_crash_left_without_an_owner_expires(home):
    uploads.add("guest-a", "lost.txt", OTTERS)
    uploads.add("owner", "kept.txt", b"Kept.")
    store.forget("guest-a")
    uploads.expire_guests()
    assert len(list((home / "uploads").iterdir())) == 2
    uploads.expire_guests(idle_seconds=0)
    assert [copy.read_bytes() for copy in (home / "uploads").iterdir()] == [b"Kept."]


def test_store_format_2_opens_whole(home):
    shutil.copy(Path(__file__).parents[1] / "data" / "store-format-2.sqlite", home / "runs.sqlite")
    assert [(s.file, s.name) for s in store.list_sources("visitor")] == [("내 노트.txt", "source")]
    assert store.load_kept("visitor", "review") == {"quiz.searching": '"b"'}
    assert store.load_run("visitor", store.list_runs("visitor")[0].id).ending == "answered"


def test_the_books_report_is_checked_against_its_hash(tmp_path, monkeypatch):
    report = HubFile("report.pdf", len(OTTERS), hashlib.sha256(OTTERS).hexdigest())
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as site:
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        address = f"http://127.0.0.1:{site.server_port}"
        monkeypatch.setattr(book_reports, "PLACES", (f"{address}/moved", address))
        with pytest.raises(LabError, match=r"HTTP 404.*upload it here"):
            book_reports.fetch(report, quietly)
        Path("report.pdf").write_bytes(b"Please log in.")
        with pytest.raises(LabError, match="hash differs"):
            book_reports.fetch(report, quietly)
        Path("report.pdf").write_bytes(OTTERS)
        assert book_reports.fetch(report, quietly) == OTTERS
        site.shutdown()
