"""One form for text, wherever it was written."""

import re
import unicodedata


def tidy(text: str) -> str:
    """One form for line ends and for Hangul, which macOS stores letter by letter."""
    text = "\n".join(unicodedata.normalize("NFC", text).splitlines())
    # A PDF may write the hyphen of "3-5" as a soft one, or a sign as a glyph of its own.
    text = re.sub(r"\u2011|(?<=\d)\xad(?=\d)", "-", text)
    text = re.sub(r"(?<=\d)[\x01-\x08\x0e-\x1f\ue000-\uf8ff]+(?=\d)", " ", text)
    # Control characters, soft hyphens, and the private-use glyphs that PDFs draw bullets with.
    text = re.sub(
        r"[\x00-\x08\x0e-\x1f\xad\u200b\ufeff\ue000-\uf8ff\U000f0000-\U0010ffff]", "", text
    )
    return re.sub(
        r"\n{3,}", "\n\n", re.sub(r" ?\n ?", "\n", re.sub(r"[^\S\n]+", " ", text))
    ).strip()
