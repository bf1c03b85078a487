"""Opens any run of the visitor's live sets or own recordings, even if no lesson shows it now."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from core.course.current import course
from core.course.recordings import own_folders, own_scenes, read_recording
from core.runs.run import Run
from ui.session.visitor import t, visitor
from ui.widgets.html import problems_shown

Listing = dict[str, Callable[[], Run | None]]  # by a run's name, what reads it


def offer_runs_of_sets(open_run: Callable[[Run], None]) -> None:
    if not (visitor().batches.ids or any(folder.is_dir() for folder in own_folders(course()))):
        return
    fold = st.expander(t("from_a_set.title"), key="from-a-set", on_change="rerun")
    if not (fold.open and (sets := _sets())):
        return
    with fold:
        runs = sets[st.selectbox(t("from_a_set.set"), list(sets))]()
        read = runs.get(st.selectbox(t("from_a_set.run"), list(runs)))
        if run := read and read():
            st.text(f"{run.spec.model.name}: {run.spec.question}")
            if st.button(t("from_a_set.open"), "open-from-a-set"):
                with problems_shown():
                    open_run(run)
                    st.rerun()


def _sets() -> dict[str, Callable[[], Listing]]:
    batches, sets = visitor().batches, dict[str, Callable[[], Listing]]()
    for number, id_ in reversed(list(enumerate(batches.ids, start=1))):
        keys = batches.keys_of(id_)
        runs: Listing = {key.file: partial(batches.stored_run, id_, key) for key in keys}
        scenes = ", ".join(dict.fromkeys(key.scene for key in keys))
        sets[t("from_a_set.live", number=number, scenes=scenes, release=id_.release)] = runs.copy
    for name, folder in own_scenes(course()).items():
        sets[t("from_a_set.recorded", folder=name)] = partial(_recorded_in, folder)
    return sets


def _recorded_in(folder: Path) -> Listing:
    files = sorted(folder.glob("*.json*"))
    return {file.name: partial(read_recording, str(file)) for file in files}
