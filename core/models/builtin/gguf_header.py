"""Reads the chat template of a GGUF file. The gguf library would first parse the whole vocabulary,
which takes many seconds."""

import mmap
from pathlib import Path

HEADER_BYTES = 64 << 20  # The largest vocabularies take a quarter of this.
TEMPLATE = b"tokenizer.chat_template\x08\0\0\0"  # The key, and the type of a text.
POOLING = b".pooling_type"  # An embedder may keep the template of the model it was made from.


def chat_template(gguf: Path) -> str | None:
    """None if the file is no chat model."""
    with gguf.open("rb") as file:
        if file.read(4) != b"GGUF":
            return None
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            place = data.find(TEMPLATE, 0, HEADER_BYTES)
            if place < 0 or data.find(POOLING, 0, place) >= 0:
                return None
            data.seek(place + len(TEMPLATE))
            length = int.from_bytes(data.read(8), "little")
            return data.read(min(length, HEADER_BYTES)).decode(errors="replace")
