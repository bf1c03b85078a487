"""One step from the inside: the exact prompt with its slots coloured, and the raw reply."""

import json

import streamlit as st

from core.runs.picture.inside import call_of, prompt_html, raw_reply, scratchpad_length
from core.runs.prompts import SLOTS
from core.runs.run import ModelCall, Run
from core.runs.spec import Strategy
from ui.session.visitor import t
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
