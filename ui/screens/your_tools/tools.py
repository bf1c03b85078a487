"""Your tools: the visitor uploads or pastes their list of tools."""

import streamlit as st

from core.base.messages import LabError
from core.experiments.bench.design import BEFORE, example
from core.experiments.bench.tool_list import MAX_MEGABYTES, MAX_TOOLS, ToolList, read_tools
from ui.screens.your_tools import work
from ui.session.visitor import say, t, visitor
from ui.widgets.charts import table
from ui.widgets.html import alert, draw, tag


def choose_tools() -> None:
    draw(tag("p", "", t("bench.about_tools")))
    if not (loaded := work.loaded_tools()):
        _ways_in()
        return
    _list(work.edited_tools(loaded))
    with st.expander(t("bench.other_tools")):
        draw(tag("p", "aside", t("bench.replaces")))
        _ways_in()


def _ways_in() -> None:
    uploading, pasting = st.columns(2, gap="medium")
    round_ = st.session_state.setdefault("bench-round", 0)  # A new key empties the two fields.
    with uploading:
        label, key = t("bench.upload_tools", limit=MAX_TOOLS), f"bench-file-{round_}"
        if file := st.file_uploader(label, ["json", "txt"], key=key, max_upload_size=MAX_MEGABYTES):
            _load(file.getvalue(), file.name)
        st.button(t("bench.use_example"), on_click=_load_example)
    with pasting, st.form(f"bench-paste-{round_}", border=False):
        hint = '[{"name": "get_weather", "description": "...", "input_schema": {...}}]'
        pasted = st.text_area(t("bench.paste"), placeholder=hint, height=150)
        if st.form_submit_button(t("bench.use_pasted")):
            _load(pasted.encode(errors="replace"), "tools.json")


def _load(data: bytes, file: str) -> None:
    try:
        work.load_tools(read_tools(data, file))
    except LabError as error:
        alert("problem", say(error.message))
        return
    st.session_state["bench-round"] += 1
    st.rerun()


def _load_example() -> None:
    bench = example(visitor().language)
    work.load_tools(bench.version(BEFORE))
    if not work.questions():
        work.add_questions(bench.cases)


def _list(listed: ToolList) -> None:
    rows = []
    for tool in listed.tools:
        arguments = (tool.parameters or {})["properties"]
        rows.append((tool.name, tool.description, ", ".join(arguments)))
    titles = (t("bench.tool"), t("bench.description"), t("bench.arguments"))
    heading = tag("h2", "over", t("bench.loaded", file=listed.file, count=len(rows)))
    draw(heading, tag("div", "data", table("terms", titles, rows), tabindex="0"))
