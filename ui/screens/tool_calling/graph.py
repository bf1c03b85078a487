"""The LangGraph graph of each mode. A test holds these edges to the compiled graphs'."""

import streamlit as st

from core.runs.run import Run
from core.runs.spec import Mode
from ui.session.visitor import t, visitor
from ui.widgets.html import Html, draw, tag

LOOP = {("model", "tools"), ("tools", "model"), ("model", "end")}
EDGES: dict[Mode, set[tuple[str, str]]] = {
    "model_decides": {("start", "model"), *LOOP},
    "tool_first": {("start", "tool_first"), ("tool_first", "tools"), *LOOP},
    "shortlist": {("start", "shortlist"), ("shortlist", "model"), *LOOP},
}


def draw_graph(mode: Mode, run: Run | None = None) -> None:
    """With a run, also the way that it took."""
    lines = [
        f'{a}_["{t(f"node.{a}")}"] --> {b}_["{t(f"node.{b}")}"]' for a, b in sorted(EDGES[mode])
    ]
    if mode == "shortlist":
        lines.append(f'shortlist_ -. "{t("node.none_fits")}" .-> model_')
    lines.append(f"classDef default font-size:{28 if visitor().projector else 18}px")
    st.mermaid_chart("\n".join(["flowchart LR", *lines]))
    if run:
        draw(_way(run))


def nodes_visited(run: Run) -> list[str]:
    nodes = ["start"] + ([] if run.spec.mode == "model_decides" else [str(run.spec.mode)])
    used_a_tool = {event.step for event in run.events if event.kind in ("action", "correction")}
    for call in (call for call in run.calls if call.finish_reason):
        nodes += ["model"] * call.sent + ["tools"] * (call.step in used_a_tool)
    return nodes + ["end"] * (run.ending == "answered")


def _way(run: Run) -> Html:
    way = " → ".join(t(f"node.{node}") for node in nodes_visited(run))
    return tag("p", "way", tag("b", "", t("tool_calling.way")), " ", way)
