"""A course as one file: a zip of its folder, recordings included."""

import hashlib
import io
import tempfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from core.base.decoding import decode
from core.base.messages import BadInputError
from core.base.paths import data_folder
from core.course.course_file import FILE
from core.course.folder import Course

MAX_MEGABYTES, MAX_FILES = 500, 50_000
NAMED_IN_UTF_8 = 0x800  # a flag of a file in a zip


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
    if not data.startswith(b"PK"):
        raise BadInputError("course_not_zip", file=name)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            for member in members:
                member.filename = _as_it_was_named(member, name)
            inner = _checked_top(members, name)
            # A folder that holds these files under other names is not theirs.
            renamed = "".join(m.filename for m in members if m.filename != m.orig_filename)
            digest = hashlib.sha256(data + renamed.encode()).hexdigest()
            if not (target := data_folder("courses") / digest[:12]).exists():
                with tempfile.TemporaryDirectory(dir=target.parent) as unfinished:
                    archive.extractall(Path(unfinished, "course"), members)
                    Path(unfinished, "course").rename(target)
    except RuntimeError:  # a password, or a way of packing that Python does not have
        raise BadInputError("course_locked", file=name) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError):
        raise BadInputError("course_damaged", file=name) from None
    return target / inner


def _as_it_was_named(member: zipfile.ZipInfo, name: str) -> str:
    """Windows may write CP949 and backslashes, and macOS writes UTF-8 without saying so."""
    path = member.orig_filename
    if not member.flag_bits & NAMED_IN_UTF_8:
        path = decode(path.encode("cp437"), name)  # zipfile has taken the bytes for CP437.
    return path.replace("\\", "/")


def _checked_top(members: list[zipfile.ZipInfo], name: str) -> PurePosixPath:
    """Where course.toml is. People who zip a folder by hand get it one level down."""
    if len(members) > MAX_FILES or sum(m.file_size for m in members) > MAX_MEGABYTES * 2**20:
        raise BadInputError("course_too_large", file=name, limit=MAX_MEGABYTES, files=MAX_FILES)
    paths = [PurePosixPath(member.filename) for member in members]
    for path in paths:
        if path.is_absolute() or ".." in path.parts:
            raise BadInputError("course_outside", file=name, place="zip", value=path)
    if not (tops := [path.parent for path in paths if path.name == FILE]):
        raise BadInputError("course_not_zip", file=name)
    return min(tops, key=lambda top: len(top.parts))
