"""What Word, Hangul and Excel files have in common: an archive that may be locked or huge."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from core.base.messages import BadInputError, LabError

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how the newer and the older formats begin
MAX_UNPACKED_MEGABYTES = 50  # of XML. A small archive can hold gigabytes of it.
MAX_COLUMNS = 1000
PICTURES = re.compile(r"(?:media|BinData|embeddings)/(?!.*\.(?:xml|rels)$)")


@contextmanager
def opening(data: bytes, name: str, problem: str) -> Iterator[None]:
    """Around a library that reads an office file. They raise all sorts of errors for a bad one."""
    try:
        if data.startswith(ZIP):
            _check_archive(data, name)
        elif "EncryptedPackage".encode("utf-16-le") in data:
            raise BadInputError("office_locked", file=name)
        with warnings.catch_warnings(action="ignore"):  # about styles and shapes, not text
            yield
    except (LabError, MemoryError):
        raise
    except Exception:
        raise BadInputError(problem, file=name) from None


def _check_archive(data: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(
            part.file_size for part in archive.infolist() if not PICTURES.search(part.filename)
        )
        if size > MAX_UNPACKED_MEGABYTES * 2**20:
            raise BadInputError("unpacks_too_large", file=name, limit=MAX_UNPACKED_MEGABYTES)
        manifest = "META-INF/manifest.xml"
        if manifest in archive.namelist() and b"encryption-data" in archive.read(manifest):
            raise BadInputError("office_locked", file=name)


def check_width(widths: Iterable[int], name: str) -> None:
    if max(widths, default=0) > MAX_COLUMNS:
        raise BadInputError("csv_too_wide", file=name, limit=MAX_COLUMNS)
