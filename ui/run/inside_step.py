"""One step from the inside: what each part of the picture held, such as the exact prompt."""

import json
from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.runs.cards import cards_of
from core.runs.events import Event
from core.runs.picture.inside import (
    call_of,
    held_by,
    prompt_html,
    raw_reply,
    scratchpad_length,
    tool_label,
)
from core.runs.prompts import SLOTS
from core.runs.run import ModelCall, Run
from core.runs.spec import Strategy
from ui.run.compact import story
from ui.run.trace_view import TraceView
from ui.session.visitor import t
from ui.widgets.dialogs import open_dialog
from ui.widgets.html import Html, draw, tag


def draw_inside(run: Run, step: int) -> None:
    prompt, reply = st.columns([3, 2])
    with prompt:
        draw_prompt(run, step)
    with reply:
        draw_reply(run, step)


def draw_prompt(run: Run, step: int) -> None:
    if not (call := call_of(run, step)):
        draw(tag("p", "aside", t("inside.no_call")))
        return
    before = call_of(run, step - 1)
    known = scratchpad_length(before) if before else 0
    legend = slot_legend(run.spec.strategy)
    if grown := scratchpad_length(call) - known:
        new = tag("ins", "slot agent_scratchpad-slot", t("inside.new"))
        legend.append(tag("li", "", new, " ", t("inside.growth", characters=grown)))
    heading = tag("h2", "over", t("inside.prompt"))
    draw(heading, tag("ul", "legend", *legend), prompt_html(call, known))


def slot_legend(strategy: Strategy) -> list[Html]:
    return [
        tag("li", "", tag("code", f"slot {slot}-slot", f"{{{slot}}}"), " ", t(f"slot.{slot}"))
        for slot in SLOTS[strategy]
    ]


def draw_reply(run: Run, step: int) -> None:
    if not (call := call_of(run, step)):
        draw(tag("p", "aside", t("inside.no_call")))
        return
    draw(tag("h2", "over", t("inside.reply")), tag("pre", "raw", raw_reply(call)))
    if call.reasoning:
        draw(tag("h2", "over", t("inside.reasoning")), tag("pre", "raw", call.reasoning))
    draw(tag("p", "aside", _figures(run, call)))
    with st.expander(t("inside.request")):
        body = json.dumps(call.request, indent=1, ensure_ascii=False)
        st.code(body, "json", wrap_lines=True, height=360)


def _figures(run: Run, call: ModelCall) -> str:
    if not call.sent:
        return t("inside.not_sent", step=call.step)
    time = "inside.time_shared" if call.shared_its_server or run.release else "inside.time"
    sentences = [t(time, step=call.step, seconds=f"{call.seconds:.1f}")]
    if call.input_tokens is None:
        sentences.append(t("inside.no_tokens"))
    else:
        sentences.append(t("inside.tokens", read=call.input_tokens, written=call.output_tokens))
    if call.cached_tokens:
        sentences.append(t("inside.cached", cached=call.cached_tokens))
    if searches := [e.seconds for e in run.events if e.step == call.step and e.seconds is not None]:
        sentences.append(t("inside.search", seconds=f"{sum(searches):.2f}"))
    if "Thought" in str(call.request.get("grammar", ""))[:30]:
        sentences.append(t("inside.grammar", opening=run.spec.prompt.plan.get("opening", "")))
    elif "grammar" in call.request:
        sentences.append(t("inside.other_grammar"))
    return " ".join(sentences)


def open_part(view: TraceView, part: str) -> None:
    view.player.pause()
    name = _kind_of(part)
    title = t("picture.inside", part=t(f"part.{name}"), step=view.frame.step)
    open_dialog(title, partial(_draw, view, part, name), "large" if part == "prompt" else "medium")


def explain_part(part: str) -> None:
    name = _kind_of(part)
    open_dialog(t(f"part.{name}"), lambda: draw(tag("p", "", t(f"part_role.{name}"))))


def _kind_of(part: str) -> str:
    return "tools" if part.startswith("tool") else part


def _draw(view: TraceView, part: str, name: str) -> None:
    run, step, shown = view.run, view.frame.step, view.run.events[: view.player.shown]
    draw(tag("p", "", t(f"part_role.{name}")))
    if part == "question":
        draw(tag("pre", "raw", run.spec.question))
    elif part == "prompt":
        draw_prompt(run, step)
    elif part == "model" and view.player.must_guess(run):  # Its reply would give the tool away.
        draw(tag("p", "aside", t("picture.guess_first")))
    elif part == "model":
        draw_reply(run, step)
    elif name == "tools":
        _draw_tools(run, shown, part)
    else:
        draw(_cards(held_by(part, shown, step)))


def _draw_tools(run: Run, shown: Sequence[Event], part: str) -> None:
    for number, tool in enumerate(run.spec.tools):
        if part in ("tools", f"tool-{number}"):
            results = [e for e in shown if e.kind == "observation" and e.tool == tool.name]
            draw(tool_label(tool))
            if results:
                draw(_cards(results))


def _cards(events: Sequence[Event]) -> Html:
    return story(cards_of(*events)) if events else tag("p", "aside", t("picture.empty"))
