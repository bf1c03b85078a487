"""Downloads a HubModel. huggingface_hub starts a cut-off file anew, which is too dear at 5 GB."""

import hashlib
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2
from filelock import FileLock, Timeout
from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_fixed

from core.base.messages import BadInputError, LabError, Progress, message, quietly
from core.base.paths import data_folder, home
from core.base.pinned_models import HubFile, HubModel, downloads, size_in_words

# By the hub's X-Error-Code. It answers 401 for a repository that is private or does not exist.
REFUSALS = {"RepoNotFound": "no_repo", "EntryNotFound": "no_hub_file", "GatedRepo": "gated_repo"}


class RefusedError(BadInputError):
    """The hub will not send this file, however often it is asked."""


@contextmanager
def only_one(name: str, progress: Progress) -> Iterator[None]:
    """Let one thread or process at a time build `name`. The others wait, and can be stopped."""
    lock = FileLock(data_folder("locks") / f"{name}.lock")
    while True:
        try:
            lock.acquire(timeout=0.5)
            break
        except Timeout:
            progress(message("doing.waiting"), None)
    try:
        yield
    finally:
        lock.release()


def download(model: HubModel, progress: Progress = quietly, spare_bytes: int = 0) -> Path:
    """Fetch what is missing of `model`, and return its folder."""
    with only_one(model.name, progress):
        needed, free = model.bytes_missing() + spare_bytes, shutil.disk_usage(home()).free
        if needed > free:
            raise LabError("no_disk", needed=size_in_words(needed), free=size_in_words(free))
        for file in model.files:
            if not (model.folder / file.name).exists():
                _fetch(model, file, progress)
    return model.folder


def look_up(repo: str, name: str) -> tuple[str, HubFile]:
    """A file's newest revision, with its size and hash there."""
    with _asking_the_hub(f"{repo}/{name}"):
        found = get_hf_file_metadata(hf_hub_url(repo, name), token=False)
    if not (found.commit_hash and found.size and re.fullmatch("[0-9a-f]{64}", found.etag or "")):
        raise RefusedError("no_hub_hash", name=name)
    return found.commit_hash, HubFile(name, found.size, str(found.etag))


@contextmanager
def _asking_the_hub(name: str) -> Iterator[None]:
    if constants.HF_HUB_OFFLINE:
        raise LabError("no_network", name=name, cause="HF_HUB_OFFLINE")
    try:
        yield
    except HFValidationError:
        raise BadInputError("bad_hub_name") from None
    except (httpx2.HTTPStatusError, HfHubHTTPError) as error:
        status, code = error.response.status_code, error.response.headers.get("x-error-code", "")
        cause = REFUSALS.get(code, "no_repo" if status == 401 else "download_refused")
        kind = RefusedError if status in (401, 403, 404) else LabError
        raise kind(cause, name=name, status=status) from None
    except httpx2.HTTPError as error:
        raise LabError("no_network", name=name, cause=type(error).__name__) from None


def _fetch(model: HubModel, file: HubFile, progress: Progress) -> None:
    if not downloads.allowed:
        raise LabError("download_locked", name=model.name)
    part = model.unfinished(file)
    with _asking_the_hub(model.name):
        part.parent.mkdir(parents=True, exist_ok=True)
        part.touch()
        _resume(model, file, progress)

    progress(message("doing.checking", name=model.name), None)
    with part.open("rb") as written:
        whole = hashlib.file_digest(written, "sha256").hexdigest() == file.sha256
    if not whole:
        part.unlink()
        raise LabError("download_damaged", name=model.name)
    part.replace(model.folder / file.name)


@retry(
    retry=retry_if_exception_type(httpx2.TransportError),
    stop=stop_after_attempt(4),
    wait=wait_fixed(1),
    reraise=True,
)
def _resume(model: HubModel, file: HubFile, progress: Progress) -> None:
    part = model.unfinished(file)
    have = part.stat().st_size
    if have >= file.size:
        return
    url = hf_hub_url(model.repo, file.name, revision=model.revision)
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    timeout = httpx2.Timeout(max(constants.HF_HUB_DOWNLOAD_TIMEOUT, 30), connect=10)
    doing = message("doing.downloading", name=model.name, size=size_in_words(model.size))
    with httpx2.stream("GET", url, headers=headers, timeout=timeout, follow_redirects=True) as got:
        got.raise_for_status()
        # A server that ignores the range sends the whole file again.
        with part.open("ab" if got.status_code == httpx2.codes.PARTIAL_CONTENT else "wb") as out:
            for block in got.iter_bytes(1 << 20):
                out.write(block)
                progress(doing, 1 - model.bytes_missing() / model.size)
