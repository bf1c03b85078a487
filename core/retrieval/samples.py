"""The two sample reports, which ship as PDFs and as ready-made chunks."""

import hashlib
from functools import cache
from pathlib import Path

from core.paths import ASSETS
from core.texts import LANGUAGES, Language, text
from core.trace import Document, ToolSpec

SAMPLES = ASSETS / "samples"
SAMPLE_NAMES = ("japan_ict", "usa_ict")


def sample_pdf(name: str, language: Language) -> Path:
    return SAMPLES / language / f"{name}.pdf"


@cache
def sample_document(name: str, language: Language) -> Document:
    path = sample_pdf(name, language)
    return Document(file=path.name, sha256=hashlib.sha256(path.read_bytes()).hexdigest())


def sample_tools(language: Language) -> dict[str, ToolSpec]:
    return {
        name: ToolSpec(
            name=name,
            description=text(f"description.{name}", language),
            document=sample_document(name, language),
        )
        for name in SAMPLE_NAMES
    }


def sample_paths() -> dict[str, Path]:
    """Each sample PDF by its hash."""
    return {
        sample_document(name, language).sha256: sample_pdf(name, language)
        for name in SAMPLE_NAMES
        for language in LANGUAGES
    }
