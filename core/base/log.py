"""The log file, for whoever keeps the app running. It holds no key, and no text of anyone's.

So log names and numbers only. An exception's own text may quote either, and is left out.
"""

import logging
import traceback
from contextlib import closing, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from core.base.paths import ROOT, home

MAX_LOG_BYTES = 1_000_000
OLDER_LOGS = 3


def log_file() -> Path:
    return home() / "logs" / "rag-lab.log"


class _RotatingFile(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        """A full disk gets its plain message elsewhere. Here it would print a traceback."""


class _LogFile(logging.Handler):
    """Open only while it writes, so that the data folder can be deleted under a running app."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            log_file().parent.mkdir(parents=True, exist_ok=True)
            with closing(
                _RotatingFile(log_file(), "a", MAX_LOG_BYTES, OLDER_LOGS, "utf-8")
            ) as file:
                file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
                file.emit(record)


log = logging.getLogger("rag_lab")
log.setLevel(logging.INFO)
log.addHandler(_LogFile())
log.propagate = False


def log_failure(doing: str, error: BaseException) -> None:
    """The exception's type, and each place on its way."""
    places = (
        f"  {frame.filename.removeprefix(str(ROOT))}:{frame.lineno} in {frame.name}"
        for frame in traceback.extract_tb(error.__traceback__)
    )
    log.error("%s failed with %s\n%s", doing, type(error).__name__, "\n".join(places))
