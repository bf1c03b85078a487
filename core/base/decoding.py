"""Bytes to text, for files as people really save them."""

import charset_normalizer

from core.base.messages import BadInputError


def decode(data: bytes, name: str) -> str:
    """Korean Windows saves CP949 or UTF-16, and Notepad adds a byte-order mark."""
    encodings = ["utf_8", "utf_16", "cp949", "cp1252"]
    readings = charset_normalizer.from_bytes(data, cp_isolation=encodings)
    if not readings:
        raise BadInputError("not_text", file=name)
    # Accented UTF-8 can pass for Hangul in CP949, but hardly the other way round.
    return str(min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset))
