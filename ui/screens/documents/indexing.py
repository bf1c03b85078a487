"""Your documents: how they are cut and indexed, their chunks, and the search by itself."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from core.base.messages import Progress, message
from core.base.pinned_models import EMBEDDERS, GPT2_VOCABULARY, size_in_words
from core.models.settings import BUILTIN, Settings
from core.running.specs import clean_question, search_spec
from core.runs.events import Passage
from core.runs.spec import SearchSpec
from core.visitors import limits
from core.visitors.store import Source
from ui.run.cards import place
from ui.session.role import may
from ui.session.transient import Transient
from ui.session.visitor import say, t, visitor
from ui.widgets.fields import one_of, switch, text_field, whole_number
from ui.widgets.html import Html, alert, draw, problems_shown, tag
from ui.widgets.status import Job

if TYPE_CHECKING:
    from core.retrieval.search import HybridRetriever

Retrievers = dict[str, "HybridRetriever"]  # by the file's name
SIZES, OVERLAPS = range(32, 2049, 32), range(0, 1025, 16)
CHUNKS_SHOWN = 3
INDEXING = Job[Retrievers]("indexing")
BEING_INDEXED = Transient("being-indexed", tuple[object, ...])


def choose_search(sources: list[Source], settings: Settings) -> SearchSpec | None:
    default = search_spec(settings)
    korean = any(source.language == "ko" for source in sources)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
        suited = default.korean_chunk_tokens if korean else default.chunk_tokens
        size = whole_number(t("documents.size"), "chunk-size", SIZES, suited)
        overlap = whole_number(t("documents.overlap"), "chunk-overlap", OVERLAPS, 0)
        is_here = not any(EMBEDDERS[source.language].bytes_missing() for source in sources)
        by_meaning = (is_here or may("download")) and switch(
            t("documents.by_meaning"), "by-meaning", default=True
        )
    if overlap > size // 2:
        alert("problem", t("documents.too_much_overlap"))
        return None
    sizes = {"chunk_tokens": size, "korean_chunk_tokens": size, "overlap_tokens": overlap}
    return search_spec(settings, embeddings=by_meaning).changed(**sizes)


def indexed(sources: list[Source], search: SearchSpec, settings: Settings) -> Retrievers | None:
    """Begins by itself, unless it would download or pay for something."""
    me, wanted = visitor(), ([source.document for source in sources], search, settings.endpoint)
    if not INDEXING.task or BEING_INDEXED.get() != wanted:
        if (label := _cost(sources, search)) and not st.button(label, "index", type="primary"):
            return None
        if limits.is_guest(me.id):
            limits.FILE_JOBS.spend(me.id)
        stop_indexing()
        INDEXING.start(partial(_index, sources, search, settings))
        BEING_INDEXED.set(wanted)
    task = INDEXING.task
    assert task
    task.wait(0.2)
    if not (INDEXING.follow() or task.result):
        st.button(t("documents.again"), on_click=stop_indexing)
    for notice in task.notices:
        alert("note", say(notice))
    return task.result


def stop_indexing() -> None:
    """Before a source changes: the task would otherwise build an index of a deleted file."""
    if task := INDEXING.task:
        INDEXING.drop()
        task.wait()


def draw_chunks_and_search(retrievers: Retrievers) -> None:
    file = one_of(t("documents.source"), "own-source", {file: file for file in retrievers})
    retriever = retrievers[file]
    chunks, search = st.columns(2, gap="medium")
    with chunks.container(gap="xsmall"):
        total = len(retriever.passages)
        first = st.number_input(
            t("documents.first_chunk", total=total), 1, total, step=CHUNKS_SHOWN
        )
        shown = retriever.passages[max(first - 2, 0) : first - 1 + CHUNKS_SHOWN]
        pairs = list(zip([None, *shown], shown, strict=False))[first > 1 :]
        draw(_scrolling("chunks", [_chunk(chunk, before) for before, chunk in pairs]))
    with search.container(gap="xsmall"):
        if not (query := text_field(t("documents.query"), "own-query")).strip():
            return
        with problems_shown():
            hits = retriever.invoke(clean_question(query))
            warn_of_no_shared_word(query, [retriever])
            found = [_chunk(Passage(text=hit.page_content, **hit.metadata)) for hit in hits]
            draw(_scrolling("chunks hits", found or [t("trace.nothing_found")]))


def _scrolling(classes: str, cards: Sequence[str]) -> Html:
    return tag("div", classes, *cards, tabindex="0")


def warn_of_no_shared_word(query: str, retrievers: list["HybridRetriever"]) -> bool:
    lacks = not any(retriever.keywords.shares_a_word(query) for retriever in retrievers)
    if lacks:
        alert("note", say(message("notice.no_shared_word", query=query)))
    return lacks


def _cost(sources: list[Source], search: SearchSpec) -> str:
    if not may("download"):
        return ""
    if search.embeddings not in (None, BUILTIN):
        return t("documents.index_at_server")
    embedders = {EMBEDDERS[source.language] for source in sources if search.embeddings}
    missing = sum(model.bytes_missing() for model in (GPT2_VOCABULARY, *embedders))
    label = t("batch.download", label=t("documents.index"), size=size_in_words(missing))
    return label if missing else ""


def _index(
    sources: list[Source], search: SearchSpec, settings: Settings, progress: Progress
) -> Retrievers:
    from core.retrieval.search import open_retriever

    return {
        s.file: open_retriever(s.document, search, settings.endpoint, progress) for s in sources
    }


def _chunk(chunk: Passage, before: Passage | None = None) -> Html:
    """What it repeats of the chunk before it is marked."""
    shared = ""
    if before and before.page == chunk.page and chunk.start < before.start + len(before.text):
        repeated = (chunk.text[:size] for size in range(len(chunk.text), 0, -1))
        shared = next((start for start in repeated if before.text.endswith(start)), "")
    text = tag("p", "body", tag("mark", "", shared), chunk.text[len(shared) :])
    return tag("div", "card observation", tag("div", "head", place(chunk)), text)
