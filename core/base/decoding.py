"""Bytes to text, for files as people really save them."""

import math
import re

import charset_normalizer

from core.base.messages import BadInputError

# Korean Windows saves CP949 or UTF-16.
ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]


def decode(data: bytes, name: str) -> str:
    """By the first encoding in which all the bytes are valid, and without a byte-order mark."""
    # The library is given no sample to judge. By its looks, "€5" in UTF-8 would pass for Hangul.
    reading = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=ENCODINGS
    ).best()
    if reading is None:
        raise BadInputError("not_text", file=name)
    return str(reading)


def without_fence(text: str) -> str:
    """What is copied from a chat or a README comes with its code fence."""
    fenced = re.fullmatch(r"```\w*+\s(.*\s)```", text.strip(), re.DOTALL)
    return fenced[1] if fenced else text
