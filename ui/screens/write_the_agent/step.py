"""One step of Write the agent: its task, its code, and what the checks say."""

import streamlit as st

from core.agent.own_code.checks import Checked, check
from core.agent.own_code.steps import STEPS, program, solution
from ui.screens.write_the_agent.editor import code_field, written
from ui.session.visitor import say, t, visitor
from ui.shell.navigation import next_button
from ui.widgets.html import Html, draw, tag


def draw_step(step: str) -> None:
    words, code = st.columns([2, 3], gap="medium")
    with code.container(gap="xsmall"):
        typed = code_field(step)
        parts = (*program(written(), visitor().language)[: STEPS.index(step)], typed)
        checked = _buttons(step, parts)
    with words.container(gap="xsmall"):
        st.markdown(t(f"write.{step}_idea"))
        st.markdown(t(f"write.{step}_task"))
        if checked:
            draw(*_verdict(step, checked))
        with st.expander(t("write.hint")):
            st.markdown(t(f"write.{step}_hint"))
            draw(tag("p", "aside", t("write.keys")))


def _buttons(step: str, parts: tuple[str, ...]) -> Checked | None:
    """What the checks said of just this code, if they have been run on it."""
    said: dict[str, tuple[tuple[str, ...], Checked]] = st.session_state.setdefault("checked", {})
    row = st.container(horizontal=True, gap="xsmall")
    if row.button(t("write.check"), "check-code", icon=":material/play_arrow:", type="primary"):
        said[step] = parts, check(parts)
    with row.popover(t("write.solution")):
        solved = solution(step, visitor().language)
        st.code(solved)
        draw(tag("p", "aside", t("write.replaces")))
        with st.container(horizontal=True, gap="xsmall"):
            st.button(t("write.use_solution"), on_click=written().update, args=({step: solved},))
            st.button(t("write.start_again"), on_click=written().pop, args=(step, None))
    with row:
        next_button(main=False)
    tried, checked = said.get(step, ((), None))
    return checked if tried == parts else None


def _verdict(step: str, checked: Checked) -> list[Html]:
    if not checked.problem:
        parts = [
            tag("div", "alert good", t(f"write.{step}_passed"), role="status"),
            tag("pre", "raw made", checked.made, tabindex="0"),
        ]
    else:
        sentence, _, details = say(checked.problem).partition("\n")
        if checked.passed < STEPS.index(step):
            sentence = f"{t('write.earlier', step=checked.passed + 1)} {sentence}"
        shown = [tag("pre", "", details)] if details else []
        parts = [tag("div", "alert problem", sentence, *shown, role="alert")]
    if checked.printed:
        printed = tag("pre", "raw made", checked.printed, tabindex="0")
        parts += [tag("p", "aside", t("write.printed")), printed]
    return parts
