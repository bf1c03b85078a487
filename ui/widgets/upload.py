"""The field that takes files."""

from collections.abc import Callable, Iterable, Sequence

import streamlit as st

from core.base.messages import LabError, Message, storage_error
from ui.session.transient import Transient
from ui.session.visitor import say
from ui.widgets.html import alert

Take = Callable[[str, bytes], Message | None]
UPLOADS = Transient("uploads", int, "tab")
OUTCOMES = Transient("upload-outcomes", dict[str, list[tuple[str, Message]]], "tab")


def upload_field(
    label: str,
    name: str,
    take: Take,
    megabytes: int,
    endings: Sequence[str] | None = None,
    *,
    several: bool = False,
) -> None:
    """`take` gets each file's name and bytes. What it returns or raises is told below the field."""
    key = f"upload-{name}-{UPLOADS.get()}"

    def take_all() -> None:
        UPLOADS.set(UPLOADS.get() + 1)  # A new widget lets go of the old one's copy of the files.
        files = st.session_state[key] if several else [st.session_state[key]]
        take_files(name, take, ((file.name, file.getvalue()) for file in files if file))

    st.file_uploader(
        label,
        endings,
        accept_multiple_files=several,
        key=key,
        max_upload_size=megabytes,
        on_change=take_all,
    )
    with st.container():  # It keeps its place: a field that moves loses what is being typed.
        for level, told in OUTCOMES.get().pop(name, []):
            alert(level, say(told))


def take_files(field: str, take: Take, files: Iterable[tuple[str, bytes]]) -> None:
    outcomes = OUTCOMES.get()[field] = []
    for file, data in files:
        try:
            if told := take(file, data):
                outcomes.append(("good", told))
        except LabError as error:
            outcomes.append(("problem", error.message))
        except OSError as error:
            outcomes.append(("problem", storage_error(error).message))
