"""The field that takes files."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import streamlit as st

from core.base.messages import LabError, Message, storage_error
from ui.session.transient import Transient
from ui.session.visitor import say, t
from ui.widgets.dialogs import ask_first
from ui.widgets.html import alert

Receive = Callable[[str, bytes], Message | None]
Replaced = Callable[[str, bytes], str]  # gives the name of the file that this one would replace
UPLOADS = Transient("uploads", int, "tab")
OUTCOMES = Transient("upload-outcomes", dict[str, list[tuple[str, Message]]], "tab")


def upload_field(
    label: str,
    name: str,
    receive: Receive,
    megabytes: int,
    endings: Sequence[str] | None = None,
    *,
    several: bool = False,
    replaced: Replaced | None = None,
) -> None:
    """`receive` gets each file's name and bytes. What it returns or raises is told below."""
    key = f"upload-{name}-{UPLOADS.get()}"

    def receive_all() -> None:
        UPLOADS.set(UPLOADS.get() + 1)  # A new widget lets go of the old one's copy of the files.
        files = st.session_state[key] if several else [st.session_state[key]]
        receive_files(
            name, receive, ((file.name, file.getvalue()) for file in files if file), replaced
        )

    st.file_uploader(
        label,
        endings,
        accept_multiple_files=several,
        key=key,
        max_upload_size=megabytes,
        on_change=receive_all,
    )
    with st.container():  # It keeps its place: a field that moves loses what is being typed.
        for level, told in OUTCOMES.get().pop(name, []):
            alert(level, say(told))


def receive_files(
    field: str,
    receive: Receive,
    files: Iterable[tuple[str, bytes]],
    replaced: Replaced | None = None,
) -> None:
    """Files that would replace others wait for a yes."""
    outcomes = OUTCOMES.get()[field] = []
    waiting, lost = list[tuple[str, bytes]](), list[str]()
    for file, data in files:
        if old := replaced and replaced(file, data):
            waiting, lost = [*waiting, (file, data)], [*lost, old]
            question = t("upload.would_replace", files=", ".join(lost))
            ask_first(
                t("upload.replace"), question, partial(receive_files, field, receive, waiting)
            )
            continue
        try:
            if told := receive(file, data):
                outcomes.append(("good", told))
        except LabError as error:
            outcomes.append(("problem", error.message))
        except OSError as error:
            outcomes.append(("problem", storage_error(error).message))
