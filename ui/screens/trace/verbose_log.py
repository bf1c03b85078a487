"""A run laid out as AgentExecutor(verbose=True) prints one."""

import streamlit as st

from core.runs.events import Event
from core.runs.run import Run
from ui.session.visitor import t
from ui.widgets.html import Html, draw, tag

LINES = {
    "thought": "{text}\n",
    "action": "Action: {tool}\nAction Input: {text}\n",
    "answer": "Final Answer: {text}\n",
    "invented": "",
    "notice": "",
}


def verbose_log(run: Run, shown: int) -> Html:
    def line(event: Event) -> Html:
        text = LINES.get(event.kind, "{text}\n").format(text=event.text, tool=event.tool)
        return tag("span", f"by-{event.author}", text)

    ended = shown == len(run.events) and run.ending
    closing = "Finished chain." if run.ending == "answered" else f"Ended: {run.ending}"
    return tag(
        "pre",
        "log",
        tag("b", "", "> Entering new AgentExecutor chain...\n"),
        *map(line, run.events[:shown]),
        tag("b", "", f"\n> {closing}" if ended else ""),
        tabindex="0",
    )


def draw_verbose_log(run: Run, shown: int) -> None:
    st.markdown(t("log.about"))
    draw(verbose_log(run, shown))
