"""Your documents: add files, name and describe them as tools, and delete them."""

from functools import partial
from typing import Any

import streamlit as st

from core.base.messages import LabError, Message, Progress, message
from core.base.texts import Language
from core.course import book_reports
from core.course.folder import shipped
from core.course.samples import SAMPLES
from core.retrieval.library import MAX_MEGABYTES
from core.running.specs import check_names
from core.visitors import store, uploads
from core.visitors.limits import FILE_MEGABYTES
from core.visitors.store import Source
from ui.run.passage import page_image
from ui.screens.documents.indexing import stop_indexing
from ui.session.role import may, require, role
from ui.session.transient import Transient
from ui.session.visitor import say, t, visitor
from ui.widgets.html import alert, draw, tag
from ui.widgets.status import Job
from ui.widgets.typed_text import shared_text
from ui.widgets.upload import receive_files, upload_field

LEGAL_FILES = ("statutes.md", "judgments.md", "papers.md")
FETCHING = Job[None]("fetching")  # the book's reports
REFUSED_NAMES = Transient("refused-names", dict[str, Message], "tab")  # why, by the file


def add_files() -> None:
    megabytes = FILE_MEGABYTES if role() == "guest" else MAX_MEGABYTES
    # Any kind is let in, so that its refusal can say how to save it as PDF.
    label = t("documents.upload", megabytes=megabytes)
    upload_field(label, "documents", _add, megabytes, several=True, replaced=_replaced)
    with st.container(horizontal=True, gap="xsmall"):
        if may("download"):
            icon = ":material/download:"
            st.button(
                t("documents.fetch"), icon=icon, on_click=_fetch_book, disabled=FETCHING.running
            )
        with st.popover(t("documents.legal"), icon=":material/gavel:"):
            st.markdown(t("documents.about_legal"))
            st.button(t("documents.add_legal"), on_click=_add_legal_files)
    FETCHING.follow()


def describe_sources(sources: list[Source]) -> None:
    for source in sources:
        key = f"{source.file}-{source.sha256}"
        with st.container(border=True, gap="xsmall"):
            draw(tag("b", "", source.file))
            name, description, delete = st.columns(
                [2, 5, 1.4], gap="xsmall", vertical_alignment="bottom"
            )
            with name:
                shared_text(
                    t("documents.name"), f"name-{key}", source.name, partial(_rename, source.file)
                )
            with description:
                shared_text(
                    t("documents.description"),
                    f"description-{key}",
                    source.description,
                    partial(_describe, source.file),
                    placeholder=t("documents.description_hint"),
                )
            icon = ":material/delete:"
            delete.button(
                t("documents.delete"), f"delete-{key}", icon=icon, on_click=_delete, args=(source,)
            )
            if refused := REFUSED_NAMES.get().get(source.file):
                alert("problem", say(refused))


def _rename(file: str, name: str) -> None:
    others = [each.name for each in store.list_sources(visitor().id) if each.file != file]
    try:
        check_names([*others, name.strip()])
    except LabError as error:
        REFUSED_NAMES.get()[file] = error.message
        return
    REFUSED_NAMES.get().pop(file, None)
    _change(file, name=name.strip())


def _describe(file: str, description: str) -> None:
    _change(file, description=description)


def _change(file: str, **fields: Any) -> None:
    """The source is read anew, since another tab may have changed its other field."""
    me = visitor()

    def write() -> None:
        for source in store.list_sources(me.id):
            if source.file == file:
                store.save_source(me.id, source._replace(**fields))

    me.saver.save(("source", file, *fields), write)


def _add_legal_files() -> None:
    folder = SAMPLES / visitor().language / "legal"
    files = [(name, (folder / name).read_bytes()) for name in LEGAL_FILES]
    receive_files("documents", _add, files, _replaced)


def _replaced(file: str, data: bytes) -> str:
    return uploads.replaced_by(visitor().id, file, data)


def _add(file: str, data: bytes) -> Message:
    stop_indexing()
    visitor().saver.try_again()  # A deletion that is still waiting must not hit the new file.
    return message(f"documents.{uploads.add(visitor().id, file, data)}", file=file)


def _delete(source: Source) -> None:
    stop_indexing()
    me = visitor()
    me.saver.save(("source", source.file), partial(uploads.delete, me.id, source))
    page_image.clear()


def _fetch_book() -> None:
    require("download")
    me = visitor()
    stop_indexing()
    FETCHING.start(partial(_add_book, me.id, me.language))


def _add_book(visitor_id: str, language: Language, progress: Progress) -> None:
    for name, report in book_reports.REPORTS.items():
        naming = (name, shipped().source(name, language).entry.description)
        uploads.add(visitor_id, report.name, book_reports.fetch(report, progress), naming)
