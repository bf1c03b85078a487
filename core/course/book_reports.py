"""The book's two Korean reports. They may not be redistributed, so the user fetches them."""

import hashlib
from collections.abc import Iterator

import httpx2

from core.base.messages import LabError, Progress, message
from core.base.pinned_models import HubFile, size_in_words
from core.course.course_file import read_toml
from core.course.folder import SHIPPED_COURSE

FOLDER_PAGE = "github.com/langchain-kr/langchain-tutorial (Ch07. Agent)"
PLACES = (
    "https://raw.githubusercontent.com/langchain-kr/langchain-tutorial/main/Ch07.%20Agent",
    # The book's own notebook downloads them from here.
    "https://raw.githubusercontent.com/llama-index-tutorial/llama-index-tutorial/main/ch06",
)
REPORTS = {
    source: HubFile(**report)
    for source, report in read_toml(SHIPPED_COURSE / "book_reports.toml").items()
}
TIMEOUT_SECONDS = 30


def fetch(report: HubFile, progress: Progress) -> bytes:
    problems = []
    for place in PLACES:
        try:
            data = b"".join(_blocks(f"{place}/{report.name}", report, progress))
        except httpx2.HTTPError as error:
            cause = type(error).__name__
            if isinstance(error, httpx2.HTTPStatusError):
                cause = f"HTTP {error.response.status_code}"
            problems.append(
                LabError("book_unreachable", file=report.name, cause=cause, page=FOLDER_PAGE)
            )
            continue
        if hashlib.sha256(data).hexdigest() == report.sha256:
            return data
        problems.insert(0, LabError("book_changed", file=report.name, page=FOLDER_PAGE))
    raise problems[0]


def _blocks(url: str, report: HubFile, progress: Progress) -> Iterator[bytes]:
    doing, have = message("doing.downloading", name=report.name, size=size_in_words(report.size)), 0
    progress(doing, 0)
    with httpx2.stream("GET", url, timeout=TIMEOUT_SECONDS, follow_redirects=True) as reply:
        reply.raise_for_status()
        for block in reply.iter_bytes():
            yield block
            if (have := have + len(block)) > report.size:  # It cannot be the report any more.
                return
            progress(doing, have / report.size)
