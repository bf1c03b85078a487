"""Builds the sample reports' PDFs and chunks from their Markdown.

    python -m scripts.build_samples

A changed report makes its recordings stale; `rag-lab record` then makes them again.
"""

import json
import re
import shutil
from itertools import product

import pymupdf

from core.base.texts import LANGUAGES, Language
from core.course.samples import FILES, SAMPLE_NAMES, SAMPLES, sample_document, sample_pdf
from core.models.settings import BUILTIN
from core.retrieval.chunks import chunks_of, cut, shipped_chunks
from core.retrieval.embeddings import open_embedder
from core.running.specs import SEARCH

PAPER = pymupdf.paper_rect("a5")
MARGIN = 44.0
FONTS: dict[Language, str] = {"en": "helv", "ko": "cjk"}


def build_pdf(markdown: str, language: Language) -> bytes:
    """Each `# Title` starts a page."""
    font = pymupdf.Font(FONTS[language])
    pdf = pymupdf.open()
    for section in re.split(r"^# ", markdown, flags=re.MULTILINE)[1:]:
        page = pdf.new_page(width=PAPER.width, height=PAPER.height)
        page.draw_rect((0, 0, PAPER.width, 14), color=None, fill=(0.15, 0.3, 0.55))
        writer, top = pymupdf.TextWriter(PAPER), MARGIN
        for number, paragraph in enumerate(section.strip().split("\n\n")):
            box = pymupdf.Rect(MARGIN, top, PAPER.width - MARGIN, PAPER.height - MARGIN)
            size = 10.5 if number else 17
            writer.fill_textbox(
                box, paragraph, font=font, fontsize=size, lineheight=1.4, warn=False
            )
            top = writer.last_point.y + 22
        writer.write_text(page)
    pdf.subset_fonts()
    return bytes(pdf.tobytes(garbage=4, deflate=True, no_new_id=True))


def main() -> None:
    shutil.rmtree(SAMPLES / "chunks", ignore_errors=True)
    (SAMPLES / "chunks").mkdir()
    for name, language in product(SAMPLE_NAMES, LANGUAGES):
        path = sample_pdf(name, language)
        path.write_bytes(build_pdf(path.with_suffix(".md").read_text(encoding="utf-8"), language))
    for name, language in product(FILES, LANGUAGES):
        document = sample_document(name, language)
        for search in SEARCH.values():
            chunks = cut(document, search).model_dump_json(indent=1)
            shipped_chunks(document, search).write_bytes(chunks.encode())
    for language in LANGUAGES:
        # The Start page shows this chunk's real vector, without having the embedder.
        chunks_shown = chunks_of(
            sample_document(SAMPLE_NAMES[-1], language), SEARCH["small"]
        ).chunks
        chunk = next(chunk for chunk in chunks_shown if chunk.page == 3)
        vector = open_embedder(BUILTIN, language, None).embed_query(chunk.text)
        example = {"chunk": chunk.model_dump(), "vector": [round(value, 3) for value in vector]}
        path = SAMPLES / language / "embedded_chunk.json"
        path.write_bytes(json.dumps(example, ensure_ascii=False).encode())


if __name__ == "__main__":
    main()
