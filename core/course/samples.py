"""The two sample reports and the lessons' short files. All ship as ready-made chunks too."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from core.base.paths import ASSETS
from core.base.texts import LANGUAGES, Language, text
from core.runs.spec import Document, ToolSpec

SAMPLES = ASSETS / "samples"
SAMPLE_NAMES = ("japan_ict", "usa_ict")
NEWS = "news_search"
SOURCES = (*SAMPLE_NAMES, NEWS)
KITCHEN = ("cookbook", "kitchen")
TAMPERED_NEWS = "tampered_news"
FILES = {name: f"{name}.pdf" for name in SAMPLE_NAMES} | {NEWS: "news.md"}
FILES |= {name: f"{name}.md" for name in (*KITCHEN, TAMPERED_NEWS)}
SOURCE_BY_FILE = {file: name for name, file in FILES.items()}


def sample_file(name: str, language: Language) -> Path:
    return SAMPLES / language / FILES[name]


def sample_pdf(name: str, language: Language) -> Path:
    return sample_file(name, language).with_suffix(".pdf")


@cache
def sample_document(name: str, language: Language) -> Document:
    path = sample_file(name, language)
    return Document(file=path.name, sha256=hashlib.sha256(path.read_bytes()).hexdigest())


def sample_tools(language: Language, names: Sequence[str] = SAMPLE_NAMES) -> dict[str, ToolSpec]:
    return {
        name: ToolSpec(
            name=name,
            description=text(f"description.{name}", language),
            document=sample_document(name, language),
        )
        for name in names
    }


def both_reports(language: Language) -> ToolSpec:
    """One collection for both, as plain RAG has. No model reads its description."""
    first, *more = (sample_document(name, language) for name in SAMPLE_NAMES)
    return ToolSpec(name="both_reports", description="", document=first, more_documents=tuple(more))


def source_of(tool: ToolSpec) -> str:
    """Which sample a tool searches, whatever the tool is called."""
    return SOURCE_BY_FILE.get(tool.document.file, "") if tool.document else ""


def sample_paths() -> dict[str, Path]:
    """Each sample by its hash."""
    return {
        sample_document(name, language).sha256: sample_file(name, language)
        for name in FILES
        for language in LANGUAGES
    }
