"""The dialog that opens a passage's page."""

from functools import partial

import streamlit as st

from core.retrieval.library import find_document
from core.runs.events import Passage
from core.runs.spec import Document, RunSpec, is_pdf
from ui.run.cards import place
from ui.session.visitor import t, visitor
from ui.widgets.dialogs import open_dialog
from ui.widgets.html import alert, draw, tag


def open_passage(spec: RunSpec, passage: Passage, tool_name: str | None) -> None:
    from core.visitors import uploads  # It loads the readers of tables.

    tools = [tool for tool in spec.tools if tool.name == tool_name]
    documents = [each for tool in tools for each in (tool.document, *tool.more_documents) if each]
    document = next((each for each in documents if each.file == passage.file), None)
    allowed = document and uploads.may_open(visitor().id, document)
    open_dialog(t("passage.title"), partial(_draw, document if allowed else None, passage))
    st.rerun()  # The controls above were drawn while the run still played.


@st.cache_data(max_entries=16, show_spinner=False)
def page_image(document: Document, passage: Passage) -> bytes | None:
    path = find_document(document)
    if not (path and is_pdf(document.file)):
        return None
    from core.retrieval.marking import marked_page  # PyMuPDF is slow to import.

    return marked_page(path, passage)


def _draw(document: Document | None, passage: Passage) -> None:
    draw(tag("b", "", place(passage)), tag("p", "passage", tag("mark", "", passage.text)))
    if image := document and page_image(document, passage):
        st.image(image, width="stretch", alt=t("passage.alt", place=place(passage)))
    elif is_pdf(passage.file):
        alert("note", t("passage.no_file"))
