"""Any GGUF file on the Hugging Face hub, named as hf:OWNER/REPO/FILE.gguf."""

import re
import time
from dataclasses import replace

from core.base.messages import BadInputError, LabError
from core.base.pinned_models import HubFile, LocalModel

PREFIX = "hf:"
PART = r"\w[\w.+-]{0,150}"  # None begins with a dot, so no name leads out of the models' folder.
NAME = re.compile(rf"{PREFIX}({PART}/{PART})/((?:{PART}/){{0,4}}{PART}\.gguf)", re.ASCII | re.I)
ONE_OF_SEVERAL = re.compile(r"-\d{5}-of-\d{5}\.gguf$")
ASK_AGAIN_SECONDS = 15  # Every click checks the settings, and a silent hub must not slow each one.

_found: dict[tuple[str, str], tuple[str, HubFile]] = {}  # by repository and file
_failed: dict[tuple[str, str], tuple[float, LabError]] = {}


def named(name: str) -> LocalModel | None:
    """Asks the hub nothing. The size is 0 until the file has been looked up or downloaded."""
    if not (parts := NAME.fullmatch(name)) or ONE_OF_SEVERAL.search(name):
        return None
    repo, path = parts[1], parts[2]
    revision, file = _found.get((repo, path), ("main", HubFile(path, 0, "")))
    model = LocalModel(repo, revision, (file,))
    size = model.gguf.stat().st_size if model.gguf.exists() else file.size
    # The weights, a fifth more for the context, and the app with its embedder.
    return replace(model, files=(file._replace(size=size),), memory=int(size * 1.2 + 1.5e9))


def check(name: str) -> None:
    if not (model := named(name)):
        raise BadInputError("split_gguf" if ONE_OF_SEVERAL.search(name) else "bad_hub_name")
    if not model.gguf.exists():
        with_hash(model)


def with_hash(model: LocalModel) -> LocalModel:
    """A file that is not pinned gets the revision, size and hash that the hub gives."""
    if model.files[0].sha256:
        return model
    from core.base.downloads import look_up  # Only a download waits for the hub's library.

    key = (model.repo, model.files[0].name)
    if key in _failed and time.monotonic() < _failed[key][0]:
        raise _failed[key][1].with_traceback(None)
    try:
        revision, file = _found[key] = _found.get(key) or look_up(*key)
    except LabError as error:
        _failed[key] = (time.monotonic() + ASK_AGAIN_SECONDS, error)
        raise
    return replace(model, revision=revision, files=(file,))
