"""The owner's link, with which whoever started a plain server is its owner from anywhere."""

import secrets
from contextlib import suppress
from functools import cache
from pathlib import Path

from core.base.paths import data_folder, home
from ui.session.cookie import is_id, new_id

OWNER_PASS = "rag_lab_owner"


def owner_code() -> str:
    return _code_in(home() / "owner-code")


def is_owner_code(code: object) -> bool:
    return is_id(code) and secrets.compare_digest(str(code), owner_code())


def keep_owner_code() -> None:
    """Once it has been used, the link outlives a restart. Until then nothing is written."""
    with suppress(OSError):  # The next start prints another link.
        path = data_folder() / "owner-code"
        path.touch(0o600)
        path.write_text(owner_code(), encoding="ascii")


@cache
def _code_in(path: Path) -> str:
    with suppress(OSError, UnicodeError):
        if is_id(kept := path.read_text(encoding="ascii")):
            return kept
    return new_id()
