"""Your documents: add files, name and describe them as tools, and delete them."""

from functools import partial
from typing import Any

import streamlit as st

from core.base.background_task import Task
from core.base.messages import LabError, Progress, storage_error
from core.base.texts import Language
from core.course import book_reports
from core.course.current import shipped
from core.course.samples import SAMPLES
from core.retrieval.library import MAX_MEGABYTES
from core.running.specs import check_names
from core.visitors import store, uploads
from core.visitors.limits import FILE_MEGABYTES
from core.visitors.store import Source
from ui.run.passage import page_image
from ui.session.role import may, require, role
from ui.session.visitor import say, t, visitor
from ui.widgets.fields import shared_text
from ui.widgets.html import alert, draw, tag
from ui.widgets.status import follow_task

LEGAL_FILES = ("statutes.md", "judgments.md", "papers.md")


def add_files() -> None:
    me, round_ = visitor(), st.session_state.setdefault("upload-round", 0)
    megabytes = FILE_MEGABYTES if role() == "guest" else MAX_MEGABYTES
    st.file_uploader(  # Any kind is let in, so that its refusal can say how to save it as PDF.
        t("own.upload", megabytes=megabytes),
        accept_multiple_files=True,
        key=f"upload-{round_}",
        max_upload_size=megabytes,
        on_change=_take_uploads,
    )
    with st.container():  # It keeps its place: a field that moves loses what is being typed.
        for level, sentence in st.session_state.pop("upload-results", []):
            alert(level, sentence)

    fetching = me.fetching is not None and me.fetching.running
    with st.container(horizontal=True, gap="xsmall"):
        if may("download"):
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
        key, refused = f"{source.file}-{source.sha256}", st.session_state.get("refused-name")
        with st.container(border=True, gap="xsmall"):
            draw(tag("b", "", source.file))
            name, description, delete = st.columns(
                [2, 5, 1.4], gap="xsmall", vertical_alignment="bottom"
            )
            with name:
                shared_text(
                    t("own.name"), f"name-{key}", source.name, partial(_rename, source.file)
                )
            with description:
                shared_text(
                    t("own.description"),
                    f"description-{key}",
                    source.description,
                    partial(_describe, source.file),
                    placeholder=t("own.description_hint"),
                )
            icon = ":material/delete:"
            delete.button(
                t("own.delete"), f"delete-{key}", icon=icon, on_click=_delete, args=(source,)
            )
            if refused and refused[0] == source.file:
                alert("problem", say(refused[1]))


def _rename(file: str, name: str) -> None:
    others = [each.name for each in store.list_sources(visitor().id) if each.file != file]
    try:
        check_names([*others, name.strip()])
    except LabError as error:
        st.session_state["refused-name"] = (file, error.message)
        return
    st.session_state.pop("refused-name", None)
    _change(file, name=name.strip())


def _describe(file: str, description: str) -> None:
    _change(file, description=description)


def _change(file: str, **fields: Any) -> None:
    """The source is read anew, since another tab may have changed its other field."""
    with visitor().saving():
        for source in store.list_sources(visitor().id):
            if source.file == file:
                store.save_source(visitor().id, source._replace(**fields))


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
    with visitor().saving():
        uploads.delete(visitor().id, source)
    page_image.clear()


def _fetch_book() -> None:
    require("download")
    me = visitor()
    me.stop_indexing()
    me.fetching = Task(lambda progress: _add_book(me.id, me.language, progress))


def _add_book(visitor_id: str, language: Language, progress: Progress) -> None:
    for name, report in book_reports.REPORTS.items():
        naming = (name, shipped().source(name, language).entry.description)
        uploads.add(visitor_id, report.name, book_reports.fetch(report, progress), naming)
