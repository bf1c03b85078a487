"""Your documents: add files, name and describe them as tools, and delete them."""

import streamlit as st

from core.base.background_task import Task
from core.base.messages import LabError, Progress, storage_error
from core.base.texts import Language, text
from core.course import book_reports
from core.course.samples import SAMPLES
from core.retrieval.library import MAX_MEGABYTES, SUFFIXES
from core.running.specs import MAX_QUESTION_CHARACTERS, check_names
from core.visitors import store, uploads
from core.visitors.store import Source
from ui.run.passage import page_image
from ui.session.visitor import say, student_room, t, visitor
from ui.widgets.html import alert, draw, tag
from ui.widgets.status import follow_task

LEGAL_FILES = ("statutes.md", "judgments.md", "papers.md")


def add_files() -> None:
    me, round_ = visitor(), st.session_state.setdefault("upload-round", 0)
    st.file_uploader(
        t("own.upload"),
        [suffix.lstrip(".") for suffix in SUFFIXES],
        accept_multiple_files=True,
        key=f"upload-{round_}",
        max_upload_size=MAX_MEGABYTES,
        on_change=_take_uploads,
    )
    for level, sentence in st.session_state.pop("upload-results", []):
        alert(level, sentence)

    fetching = me.fetching is not None and me.fetching.running
    with st.container(horizontal=True, gap="xsmall"):
        if not student_room():
            icon = ":material/download:"
            st.button(t("own.fetch"), icon=icon, on_click=_fetch_book, disabled=fetching)
        with st.popover(t("own.legal"), icon=":material/gavel:"):
            st.markdown(t("own.about_legal"))
            st.button(t("own.add_legal"), on_click=_add_legal_files)
    if me.fetching and fetching:
        follow_task(me.fetching)
    elif me.fetching and me.fetching.problem:
        alert("problem", say(me.fetching.problem))


def describe_sources(sources: list[Source]) -> None:
    for source in sources:
        key = f"{source.file}-{source.sha256}"
        with st.container(border=True, gap="xsmall"):
            draw(tag("b", "", source.file))
            with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
                name = st.text_input(
                    t("own.name"), source.name, key=f"name-{key}", width=200
                ).strip()
                description = st.text_input(
                    t("own.description"),
                    source.description,
                    MAX_QUESTION_CHARACTERS,
                    f"description-{key}",
                    placeholder=t("own.description_hint"),
                )
                st.button(
                    t("own.delete"),
                    f"delete-{key}",
                    icon=":material/delete:",
                    on_click=_delete,
                    args=(source,),
                )
            try:
                check_names([*(other.name for other in sources if other != source), name])
            except LabError as error:
                alert("problem", say(error.message))
                name = source.name
            if (name, description) != (source.name, source.description):
                store.save_source(visitor().id, source._replace(name=name, description=description))


def _take_uploads() -> None:
    """Then the widget is replaced, so that Streamlit lets go of its own copy of the files."""
    files = st.session_state[f"upload-{st.session_state['upload-round']}"]
    _add([(file.name, file.getvalue()) for file in files])
    st.session_state["upload-round"] += 1


def _add_legal_files() -> None:
    folder = SAMPLES / visitor().language / "legal"
    _add([(name, (folder / name).read_bytes()) for name in LEGAL_FILES])


def _add(files: list[tuple[str, bytes]]) -> None:
    visitor().stop_indexing()
    results = []
    for name, data in files:
        try:
            results.append(("good", t(f"own.{uploads.add(visitor().id, name, data)}", file=name)))
        except LabError as error:
            results.append(("problem", say(error.message)))
        except OSError as error:
            results.append(("problem", say(storage_error(error).message)))
    st.session_state["upload-results"] = results


def _delete(source: Source) -> None:
    visitor().stop_indexing()
    uploads.delete(visitor().id, source)
    page_image.clear()


def _fetch_book() -> None:
    me = visitor()
    me.stop_indexing()
    me.fetching = Task(lambda progress: _add_book(me.id, me.language, progress))


def _add_book(visitor_id: str, language: Language, progress: Progress) -> None:
    for name, report in book_reports.REPORTS.items():
        naming = (name, text(f"description.{name}", language))
        uploads.add(visitor_id, report.name, book_reports.fetch(report, progress), naming)
