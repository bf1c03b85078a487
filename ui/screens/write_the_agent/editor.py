"""A field for Python code, with line numbers. What is typed in it outlives a restart."""

from pathlib import Path

import streamlit as st

from core.agent.own_code.sandbox import MAX_CODE_CHARACTERS
from core.agent.own_code.steps import solution, starter
from core.visitors.kept import Kept
from ui.session.visitor import t, visitor
from ui.widgets.typed_text import offer_back, shared_text

SCRIPT = Path(__file__).with_name("editor.js").read_text(encoding="utf-8")
STYLE = Path(__file__).with_name("editor.css").read_text(encoding="utf-8")


def written() -> Kept:
    """The learner's code, by step. A step that they have not begun is not in it."""
    return visitor().kept("agent-code")


def replace_code(step: str, code: str | None) -> None:
    """None brings back the starter. The learner's own code is offered back."""
    if (own := written().pop(step, code)) not in (code, solution(step, visitor().language)):
        offer_back(f"code-{step}", own)
    if code is not None:
        written()[step] = code


def code_field(step: str) -> str:
    code = written().get(step, starter(step, visitor().language))
    numbers = "\\A ".join(map(str, range(1, code.count("\n") + 50)))
    st.html(f'<style>{STYLE} .st-key-code-editor {{ --numbers: "{numbers}"; }}</style>')
    with st.container(key="code-editor", gap=None):
        typed = shared_text(
            t("write_the_agent.your_code"),
            f"code-{step}",
            code,
            lambda text: written().update({step: text}),
            lines=2,
            height="content",
            max_chars=MAX_CODE_CHARACTERS,
            label_visibility="collapsed",
        )
        st.components.v2.component("code_keys", js=SCRIPT)(key="code-keys")
    return typed
