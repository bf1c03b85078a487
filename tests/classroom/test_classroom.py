import shutil
import sysconfig
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from filelock import FileLock

from core.base.downloads import download
from core.base.messages import LabError
from core.base.paths import data_folder
from core.base.pinned_models import MINILM, downloads
from core.classroom import ledger
from core.classroom.class_queue import ClassQueue
from core.classroom.ledger import Caps
from core.classroom.room import Room, StudentSeat
from core.classroom.student_work import HandedIn
from core.course.samples import sample_document
from core.experiments.batch import Batch
from core.experiments.claims import cot
from core.models.settings import Settings
from core.retrieval.index import delete_collections
from core.retrieval.search import open_retriever
from core.running import runner
from core.running.specs import SEARCH, new_spec
from core.runs.export import as_html, as_markdown
from core.runs.live_run import LiveRun
from scripts.app_in_browser import serving
from tests.conftest import clean_environment
from tests.openai_server import Failure, Stream, final

DATA = Path(__file__).parents[1] / "data"
PLENTY = Caps(10**9, 10**9)


@pytest.fixture
def student(settings):
    def start(room, visitor, question="Why?", at_once=1):
        seated = replace(settings, seat=StudentSeat(room, visitor), concurrency=at_once)
        return runner.start(new_spec(question, seated, embeddings=False), seated)

    return start


def room_with(caps):
    return Room(ledger.codes(), caps, 0)


def place_of(live):
    doing = (now.doing for now in runner.follow(live) if now.doing)
    return int(next(each.values["place"] for each in doing if "place" in each.values))


def test_the_queue_is_fair_and_tells_each_their_place(student, server):
    server.script(otherwise=lambda request: final("So."))
    room, runs, places = room_with(PLENTY), [], []
    room.switch("paused", True)
    for question in ("a1", "a2", "b1", "c1"):
        runs.append(student(room, question[0], question))
        places.append(place_of(runs[-1]))
    assert (places, server.requests) == ([1, 2, 2, 3], [])
    runner.stop(runs.pop())
    room.switch("paused", False)
    assert [runner.finish(live).answer for live in runs] == ["So."] * 3
    assert [r["messages"][1]["content"][10:12] for r in server.requests] == ["a1", "b1", "a2"]
    assert ledger.spent("a") == (360, 240)


def test_the_class_cap_holds_under_runs_at_once_and_across_a_restart(student, server):
    gate, caps = threading.Semaphore(0), Caps(6000, 10**9)
    server.script(otherwise=lambda request: Stream(final("So|."), gate=gate, usage=False))
    room = room_with(caps)
    runs = [student(room, str(visitor), at_once=8) for visitor in range(8)]
    gate.release(8)
    endings = sorted(runner.finish(live).ending for live in runs)
    assert (endings, len(server.requests)) == (["answered"] * 2 + ["budget"] * 6, 2)
    assert 4000 < ledger.spent().whole_class <= 6000
    restarted = room_with(caps)
    assert restarted.codes == room.codes
    assert runner.finish(student(restarted, "new")).problem.key == "problem.class_cap"
    assert ledger.codes(new=True) != room.codes
    assert ledger.spent() == (0, 0)


def test_a_visitors_cap_is_theirs_alone_and_is_no_wrong_answer(student, server, settings):
    room = room_with(Caps(10**9, 5000))
    ledger.settle("a", 5000)
    server.script(final("So."))
    assert runner.finish(student(room, "a")).problem.key == "problem.visitor_cap"
    assert runner.finish(student(room, "b")).answer == "So."
    batch = Batch(cot.opening("en"))
    batch.start(replace(settings, seat=StudentSeat(room, "a")))
    batch.wait()
    assert [(score.n, score.errors) for score in batch.results().scores()] == [(0, 1)] * 2


def test_a_reply_stays_capped_under_its_newer_name_and_a_refusal_is_free(student, server):
    server.script(Failure(400, "Unsupported parameter", {"param": "max_tokens"}), final("So."))
    assert runner.finish(student(room_with(PLENTY), "a")).answer == "So."
    assert server.requests[0]["max_tokens"] == server.requests[1]["max_completion_tokens"] == 1000
    assert ledger.spent().whole_class == 120


def test_two_processes_share_one_queue_and_a_killed_ones_places_are_freed(student, server):
    server.script(final("So."))
    with FileLock(data_folder("locks") / "class-8502.lock"):
        held = ClassQueue("doing.in_line", 8502).turn(
            LiveRun(new_spec("Why?", Settings())), 1, "elsewhere"
        )
        held.__enter__()
        room = room_with(PLENTY)
        waiting = student(room, "here", at_once=8)
        assert (place_of(waiting), server.requests) == (1, [])
        assert room.queue.counts() == {"running": 1, "waiting": 1}
    assert runner.finish(waiting).answer == "So."


@pytest.mark.parametrize("format_", [1, 2])
def test_each_class_format_opens(home, format_):
    shutil.copy(DATA / f"class-format-{format_}.sqlite", home / "class.sqlite")
    room = room_with(PLENTY)
    assert (room.codes.student, ledger.spent("visitor")) == ("SAMPLE", (120, 120))
    assert (room.hides("cot"), room.queue.counts()["waiting"]) == (format_ == 1, 0)
    room.work.hand_in("ann", HandedIn("Why?"))
    assert len(room.work.handed_in()) == format_


def test_in_a_class_no_download_starts(monkeypatch):
    monkeypatch.setattr(downloads, "locked", True)
    with pytest.raises(LabError, match="whoever runs this server"):
        download(MINILM)


def test_exports_keep_text_as_text(ask):
    awkward = "<script>x</script> ![](http://127.0.0.1:1/x.png)\n```\n# 제목"
    run = ask(final("So."), question=awkward)
    page, markdown = as_html([("A", run), ("B", run)], "ko"), as_markdown([("", run)], "en")
    assert (page.count("<script"), page.count("<section>")) == (1, 2)  # The script is the player.
    assert "<script>x" not in page and "&lt;script&gt;x" in page
    assert f"\n````text\n{awkward}\n````\n" in markdown


def test_a_chroma_server_holds_the_index_once(home, tmp_path, server, settings, monkeypatch):
    chroma = shutil.which("chroma", path=sysconfig.get_path("scripts"))
    command = (chroma, "run", "--host", "127.0.0.1", "--path", "db", "--port")
    report = sample_document("usa_ict", "en")
    search = SEARCH["small"].changed(embeddings="test-embedder")
    with serving(clean_environment(home), tmp_path / "chroma.log", command) as running:
        monkeypatch.setenv("RAG_LAB_CHROMA_URL", running.url)
        for _ in range(2):
            retriever = open_retriever(report, search, settings.endpoint)
        assert len(server.embedded) == len(retriever.passages)
        last = retriever.passages[-1].text
        assert list(retriever.distances(last, 1)) == [len(retriever.passages) - 1]
        assert not (home / "indexes").exists()
        delete_collections(report)
        open_retriever(report, search, settings.endpoint)
        assert len(server.embedded) > 2 * len(retriever.passages)
    with pytest.raises(LabError, match="RAG_LAB_CHROMA_URL"):
        retriever.invoke("BEAD grants")
