"""For beginners: one sample PDF on its way to becoming a tool. Every value shown is real."""

import json

import streamlit as st

from core.course.samples import SAMPLES, sample_tools
from core.retrieval.chunks import chunks_of
from core.running.specs import SEARCH
from core.runs.events import Passage
from ui.lesson.notebook import draw_cell
from ui.run.passage import page_image
from ui.session.visitor import t, visitor
from ui.widgets.html import draw, tag


def draw_pipeline() -> None:
    language, search = visitor().language, SEARCH["small"]
    *_, tool = sample_tools(language).values()  # The embedded chunk is from the last report.
    assert tool.document
    chunks = chunks_of(tool.document, search).chunks
    example = json.loads((SAMPLES / language / "embedded_chunk.json").read_bytes())
    passage, vector = Passage(file=tool.document.file, **example["chunk"]), example["vector"]
    figures = {
        "file": passage.file,
        "page": passage.page,
        "pages": chunks[-1].page,
        "chunks": len(chunks),
        "numbers": len(vector),
        "k": search.k,
    }
    samples = {
        "pdf": "",
        "chunks": passage.text,
        "embeddings": f"[{', '.join(map(str, vector[:6]))}, …]",
        "collection": "",
        "tool": f"name: {tool.name}\ndescription: {tool.description}",
    }

    story, code = st.columns(2, gap="medium")
    for stage, sample in samples.items():
        with story:
            st.markdown(t(f"pipeline.{stage}", **figures))
            if sample:
                draw(tag("pre", "raw", sample))
            if stage == "pdf" and (image := page_image(tool.document, passage)):
                st.image(image, width=220, alt=t("passage.alt", place=passage.file))
    code.markdown(t("pipeline.code"))
    with code:
        draw_cell("make-tool")
