"""One form for text, wherever it was written."""

import re
import unicodedata


def tidy(text: str) -> str:
    """One form for line ends and for Hangul, which macOS stores letter by letter."""
    text = "\n".join(unicodedata.normalize("NFC", text).splitlines())
    # Control characters, soft hyphens, and the private-use glyphs that PDFs draw bullets with.
    text = re.sub(
        r"[\x00-\x08\x0e-\x1f\xad\u200b\ufeff\ue000-\uf8ff\U000f0000-\U0010ffff]", "", text
    )
    return re.sub(
        r"\n{3,}", "\n\n", re.sub(r" ?\n ?", "\n", re.sub(r"[^\S\n]+", " ", text))
    ).strip()
