"""Indexing a 500-page PDF against a 50-page one, and opening it again.

python -m benchmarks.documents
"""

import os
import random
import resource
import tempfile
import time
from pathlib import Path

import pymupdf

from core.base.messages import Message
from core.base.paths import data_folder, home
from core.course.samples import SAMPLE_NAMES, sample_document
from core.models.settings import Settings
from core.retrieval.library import add_document, whole_text
from core.retrieval.search import open_retriever
from core.running.specs import search_spec

SENTENCES_A_PAGE = 12


def make_pdf(pages: int) -> Path:
    """Each page is another draw of the sample report's sentences."""
    sentences = " ".join(whole_text(sample_document(SAMPLE_NAMES[-1], "en")).split()).split(". ")
    chance, path = random.Random(pages), home() / f"{pages}.pdf"
    with pymupdf.open() as pdf:
        for _ in range(pages):
            text = ". ".join(chance.sample(sentences, SENTENCES_A_PAGE))
            pdf.new_page().insert_textbox((50, 50, 550, 800), text)
        pdf.save(path)
    return path


def index(path: Path) -> str:
    steps: list[Message] = []
    began, search = time.perf_counter(), search_spec(Settings(prompt="standard"))
    open_retriever(add_document(path), search, None, lambda doing, _: steps.append(doing))
    batches = sum(step.key == "doing.indexing" for step in steps)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3  # Linux counts kilobytes.
    return f"{time.perf_counter() - began:.1f} s, {batches} batches embedded, peak {peak:.0f} MB"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "models").symlink_to(data_folder("models"))
        os.environ["RAG_LAB_HOME"] = folder
        index(make_pdf(2))  # It loads the embedder.
        print("50 pages:", index(make_pdf(50)))
        print("500 pages:", index(large := make_pdf(500)))
        print("500 pages again:", index(large))
