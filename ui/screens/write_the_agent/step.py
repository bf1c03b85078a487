"""One step of Write the agent: its task, its code, and what the checks say."""

from typing import Literal

import streamlit as st

from core.agent.own_code import interpreter
from core.agent.own_code.checks import Checked, check
from core.agent.own_code.steps import STEPS, program, solution
from ui.screens.write_the_agent.editor import code_field, replace_code, written
from ui.session.transient import Transient
from ui.session.visitor import say, t, visitor
from ui.shell.navigation import next_button
from ui.widgets.html import Html, draw, tag

CHECKED = Transient("checked-code", dict[str, tuple[tuple[str, ...], Checked]])  # by step
IS_CHECKING = Transient("check-wanted", bool, "tab")


def draw_step(step: str) -> None:
    words, code = st.columns([5, 9], gap="medium")
    with code.container(gap="xsmall"):
        typed = code_field(step)
        parts = (*program(written(), visitor().language)[: STEPS.index(step)], typed)
        checked = _buttons(step, parts)
        _offer_solution(step)
    with words.container(gap="xsmall"):
        st.markdown(t(f"write_the_agent.{step}_idea"))
        st.markdown(t(f"write_the_agent.{step}_task"))
        if checked:
            draw(*_verdict(step, checked))
        with st.expander(t("write_the_agent.hint"), key=f"hint-{step}"):
            st.markdown(t(f"write_the_agent.{step}_hint"))
            draw(tag("p", "aside", t("write_the_agent.keys")))


def wait_for_python() -> None:
    """The first check or run on a computer has to build it."""
    if not interpreter.compiled_file().exists():
        with st.spinner(t("doing.building_python")):
            interpreter.build()


def _buttons(step: str, parts: tuple[str, ...]) -> Checked | None:
    """What the checks said of just this code, if they have been run on it."""
    said, row = CHECKED.get(), st.container(horizontal=True, gap="xsmall")
    if IS_CHECKING.pop():  # before the buttons, whose colours depend on the verdict
        wait_for_python()
        said[step] = parts, check(parts)
    checked = said[step][1] if step in said and said[step][0] == parts else None
    has_passed = bool(checked and not checked.problem)
    with row:
        label, icon = t("write_the_agent.check"), ":material/play_arrow:"
        kind: Literal["primary", "secondary"] = "secondary" if has_passed else "primary"
        st.button(label, "check-code", icon=icon, type=kind, on_click=IS_CHECKING.set, args=(True,))
        next_button(main=has_passed)
    return checked


def _offer_solution(step: str) -> None:
    solved = solution(step, visitor().language)
    with st.expander(t("write_the_agent.solution"), key=f"solution-{step}"):
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            st.button(t("write_the_agent.use_solution"), on_click=replace_code, args=(step, solved))
            st.button(t("write_the_agent.start_again"), on_click=replace_code, args=(step, None))
            draw(tag("p", "aside", t("write_the_agent.replaces")))
        st.code(solved)


def _verdict(step: str, checked: Checked) -> list[Html]:
    if not checked.problem:
        parts = [
            tag("div", "alert good", t(f"write_the_agent.{step}_passed"), role="status"),
            tag("pre", "raw made", checked.made, tabindex="0"),
        ]
    else:
        sentence, _, details = say(checked.problem).partition("\n")
        if checked.passed < STEPS.index(step):
            sentence = f"{t('write_the_agent.earlier', step=checked.passed + 1)} {sentence}"
        shown = [tag("pre", "", details)] if details else []
        parts = [tag("div", "alert problem", sentence, *shown, role="alert")]
    if checked.printed:
        printed = tag("pre", "raw made", checked.printed, tabindex="0")
        parts += [tag("p", "aside", t("write_the_agent.printed")), printed]
    return parts
