"""Bytes to text, for files as people really save them."""

import charset_normalizer

from core.messages import BadInputError


def decode(data: bytes, name: str) -> str:
    """Korean Windows saves CP949 or UTF-16, and Notepad adds a byte-order mark."""
    encodings = ["utf_8", "utf_16", "cp949", "cp1252"]
    best = charset_normalizer.from_bytes(data, cp_isolation=encodings).best()
    if best is None:
        raise BadInputError("not_text", file=name)
    return str(best)
