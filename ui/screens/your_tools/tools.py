"""Your tools: the visitor uploads or pastes their list of tools."""

import re
from collections.abc import Callable
from functools import partial

import streamlit as st

from core.experiments.bench.design import BEFORE, example
from core.experiments.bench.tool_list import MAX_MEGABYTES, MAX_TOOLS, ToolList, read_tools
from ui.screens.your_tools import work
from ui.session.transient import Transient
from ui.session.visitor import t, visitor
from ui.widgets.charts import table
from ui.widgets.dialogs import ask_first
from ui.widgets.html import alert, draw, problems_shown, tag
from ui.widgets.typed_text import drafts, shared_text
from ui.widgets.upload import upload_field

MAY_HOLD_A_KEY = re.compile(r'"(mcpServers|env|headers|authorization)"\s*:')
UNSTORED = Transient("pasted-tools", str)


def choose_tools() -> None:
    draw(tag("p", "", t("your_tools.about_tools")))
    if not (loaded := work.loaded_tools()):
        _ways_in()
        return
    if loaded.left_out:
        alert("note", t("your_tools.left_out", file=loaded.file, names=", ".join(loaded.left_out)))
    _list(work.edited_tools(loaded))
    with st.expander(t("your_tools.other_tools")):
        draw(tag("p", "aside", t("your_tools.replaces")))
        _ways_in()


def _ways_in() -> None:
    uploading, pasting = st.columns(2, gap="medium")
    with uploading:
        label = t("your_tools.upload_tools", limit=MAX_TOOLS)
        upload_field(label, "tools", _load, MAX_MEGABYTES, ["json", "jsonl", "txt", "py"])
        st.button(t("your_tools.use_example"), on_click=_replace_tools, args=(_load_example,))
    with pasting:
        hint = '[{"name": "get_weather", "description": "...", "input_schema": {...}}]'
        kept = UNSTORED.get() or drafts().get("pasted-tools", "")
        pasted = shared_text(
            t("your_tools.paste"),
            "pasted-tools",
            kept,
            _keep,
            lines=4,
            placeholder=hint,
            max_chars=None,
        )
        if st.button(t("your_tools.use_pasted")):
            with problems_shown():
                _load("tools.json", pasted.encode(errors="replace"))
                st.rerun()


def _keep(pasted: str) -> None:
    """People paste their MCP config here, with its keys, which must not reach the disk."""
    is_secret = MAY_HOLD_A_KEY.search(pasted)
    UNSTORED.set(pasted if is_secret else "")
    drafts()["pasted-tools"] = "" if is_secret else pasted


def _load(file: str, data: bytes) -> None:
    _replace_tools(partial(work.load_tools, read_tools(data, file)))


def _replace_tools(load: Callable[[], None]) -> None:
    if work.edits():
        ask_first(t("your_tools.other_tools"), t("your_tools.replaces"), load)
    else:
        load()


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
    titles = (t("your_tools.tool"), t("your_tools.description"), t("your_tools.arguments"))
    heading = tag("h2", "over", t("your_tools.loaded", file=listed.file, count=len(rows)))
    draw(heading, tag("div", "data", table("terms", titles, rows), tabindex="0"))
