"""A course as one file: a zip of its folder, recordings included."""

import hashlib
import io
import tempfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from core.base.messages import BadInputError
from core.base.paths import data_folder
from core.course.course_file import FILE
from core.course.folder import Course

MAX_MEGABYTES, MAX_FILES = 500, 50_000


def pack(course: Course) -> bytes:
    """Only what belongs to the course: its folder may also hold an exam, or a .env with a key."""
    files = {course.folder / FILE}
    for edition in course.editions.values():
        files |= {edition.file, *(source.path for source in edition.sources.values())}
    chunks, runs = ((course.folder / name).rglob("*.json*") for name in ("chunks", "recordings"))
    # Recordings of a question that has since been removed or changed stay behind.
    current = (path for path in runs if set(path.name.split(".")) & course.questions.keys())
    files |= {path for path in (*chunks, *current) if not path.is_symlink()}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(files):
            archive.write(path, path.relative_to(course.folder))
    return packed.getvalue()


def unpack(data: bytes, name: str) -> Path:
    """Gives the course's folder, in the data folder. The same file is unpacked only once."""
    target = data_folder("courses") / hashlib.sha256(data).hexdigest()[:12]
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            inner = _checked_top(archive, name)
            if not target.exists():
                with tempfile.TemporaryDirectory(dir=target.parent) as unfinished:
                    archive.extractall(Path(unfinished, "course"))
                    Path(unfinished, "course").rename(target)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):  # The last is for a password.
        raise BadInputError("course_not_zip", file=name) from None
    return target / inner


def _checked_top(archive: zipfile.ZipFile, name: str) -> PurePosixPath:
    """Where course.toml is. People who zip a folder by hand get it one level down."""
    members = archive.infolist()
    if len(members) > MAX_FILES or sum(m.file_size for m in members) > MAX_MEGABYTES * 2**20:
        raise BadInputError("course_too_large", file=name, limit=MAX_MEGABYTES, files=MAX_FILES)
    paths = [PurePosixPath(member.filename.replace("\\", "/")) for member in members]
    for path in paths:
        if path.is_absolute() or ".." in path.parts:
            raise BadInputError("course_outside", file=name, place="zip", value=path)
    if not (tops := [path.parent for path in paths if path.name == FILE]):
        raise BadInputError("course_not_zip", file=name)
    return min(tops, key=lambda top: len(top.parts))
