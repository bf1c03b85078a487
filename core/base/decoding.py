"""Bytes to text, for files as people really save them."""

import re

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


def without_fence(text: str) -> str:
    """What is copied from a chat or a README comes with its code fence."""
    fenced = re.fullmatch(r"```\w*+\s(.*\s)```", text.strip(), re.DOTALL)
    return fenced[1] if fenced else text
