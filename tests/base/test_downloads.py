import errno
import hashlib
import random
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from huggingface_hub import constants
from tenacity import wait_none

from core.base import downloads
from core.base.messages import LabError
from core.base.pinned_models import HubFile, HubModel, LocalModel
from core.models.settings import BUILTIN, BUILTIN_LARGE, BUILTIN_MODELS, Settings
from core.running import runner
from core.running.specs import new_spec
from scripts.app_in_browser import free_port

DATA = random.Random(0).randbytes(7 << 20)
MODEL = HubModel("org/m", "abc", (HubFile("w.bin", len(DATA), hashlib.sha256(DATA).hexdigest()),))
CHAT_MODEL = LocalModel(MODEL.repo, MODEL.revision, MODEL.files)


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        asked = int(self.headers.get("range", "bytes=0-")[6:-1])
        start = asked if self.server.ranges else 0
        self.server.asked.append(asked)
        self.send_response(self.server.status or (206 if start else 200))
        self.send_header("content-length", str(len(DATA) - start))
        self.end_headers()
        self.wfile.write(self.server.data[start:][: self.server.at_most])

    def do_HEAD(self):
        self.send_error(403)  # As a mirror does that has only the weights.

    def log_message(self, *_):
        pass


def point_at(port, monkeypatch):
    template = f"http://127.0.0.1:{port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(downloads._resume.retry, "wait", wait_none())


@pytest.fixture
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        vars(server).update(data=DATA, asked=[], at_most=None, ranges=True, status=None)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        point_at(server.server_port, monkeypatch)
        yield server
        server.shutdown()


@pytest.mark.parametrize("ranges", [True, False])
def test_a_download_that_was_cut_off_goes_on_where_it_stopped(hub, ranges):
    hub.at_most = 1 << 20
    with pytest.raises(LabError, match="goes on where it stopped"):
        downloads.download(MODEL)
    assert MODEL.bytes_missing() == 3 << 20

    hub.at_most, hub.ranges, shares = None, ranges, []
    folder = downloads.download(MODEL, lambda doing, share: shares.append(share))
    assert (folder / "w.bin").read_bytes() == DATA
    assert hub.asked == [megabytes << 20 for megabytes in range(5)]
    assert shares[-2] == pytest.approx(1)

    downloads.download(MODEL)
    assert (len(hub.asked), MODEL.bytes_missing()) == (5, 0)


def test_a_damaged_download_is_not_kept(hub):
    hub.data = DATA[::-1]
    with pytest.raises(LabError, match="damaged"):
        downloads.download(MODEL)
    assert MODEL.bytes_missing() == len(DATA)


def test_a_refusal_names_its_status(hub):
    hub.status = 403
    with pytest.raises(LabError, match="status 403"):
        downloads.download(MODEL)


def test_too_little_disk_is_refused_before_any_request(hub):
    with pytest.raises(LabError, match="not enough disk space"):
        downloads.download(MODEL, spare_bytes=10**18)
    assert hub.asked == []


def test_the_larger_model_is_refused_before_its_download(hub, monkeypatch):
    memory, settings = SimpleNamespace(total=8e9), Settings(model=BUILTIN_LARGE)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=20e9))
    Settings().check()
    with pytest.raises(LabError, match=r"needs 12\.0 GB of memory, and this computer has 8\.0 GB"):
        runner.start(new_spec("Hi", settings), settings)
    memory.total = 16e9
    run = runner.finish(runner.start(new_spec("Hi", settings), settings))
    assert "needs 25.2 GB, and 20.0 GB is free" in run.problem.text
    assert (hub.asked, run.spec.model.name) == ([], "granite-3.3-8b-instruct")


def test_a_run_without_a_network_says_so(monkeypatch):
    point_at(free_port(), monkeypatch)
    monkeypatch.setitem(BUILTIN_MODELS, BUILTIN, CHAT_MODEL)
    run = runner.finish(runner.start(new_spec("Hi", Settings()), Settings()))
    assert (run.ending, run.problem.key) == ("provider_error", "problem.no_network")


def test_a_disk_that_fills_up_during_a_run_says_so(hub, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "touch", full)
    monkeypatch.setitem(BUILTIN_MODELS, BUILTIN, CHAT_MODEL)
    run = runner.finish(runner.start(new_spec("Hi", Settings()), Settings()))
    assert run.problem.key == "problem.disk_full"
