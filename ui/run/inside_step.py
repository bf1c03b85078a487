"""One step from the inside: the exact prompt with its slots coloured, and the raw reply."""

import json

import streamlit as st

from core.runs.prompts import SLOTS
from core.runs.run import ModelCall, Run
from ui.session.visitor import t
from ui.widgets.html import Html, draw, tag


def draw_inside(run: Run, step: int) -> None:
    prompt, reply = st.columns([3, 2])
    with prompt:
        draw_prompt(run, step)
    with reply:
        draw_reply(run, step)


def draw_prompt(run: Run, step: int) -> None:
    if not (call := _call_of(run, step)):
        draw(tag("p", "aside", t("inside.no_call")))
        return
    before = _call_of(run, step - 1)
    known = scratchpad_length(before) if before else 0
    legend = [
        tag("li", "", tag("code", f"slot {slot}-slot", f"{{{slot}}}"), " ", t(f"slot.{slot}"))
        for slot in SLOTS[run.spec.strategy]
    ]
    if grown := scratchpad_length(call) - known:
        new = tag("ins", "slot agent_scratchpad-slot", t("inside.new"))
        legend.append(tag("li", "", new, " ", t("inside.growth", characters=grown)))
    heading = tag("h2", "over", t("inside.prompt"))
    draw(heading, tag("ul", "legend", *legend), prompt_html(call, known))


def draw_reply(run: Run, step: int) -> None:
    if not (call := _call_of(run, step)):
        draw(tag("p", "aside", t("inside.no_call")))
        return
    draw(tag("h2", "over", t("inside.reply")), tag("pre", "raw", raw_reply(call)))
    if call.reasoning:
        draw(tag("h2", "over", t("inside.reasoning")), tag("pre", "raw", call.reasoning))
    draw(tag("p", "aside", _figures(run, call)))
    with st.expander(t("inside.request")):
        body = json.dumps(call.request, indent=1, ensure_ascii=False)
        st.code(body, "json", wrap_lines=True, height=360)


def _call_of(run: Run, step: int) -> ModelCall | None:
    """The step's last try."""
    return {call.step: call for call in run.calls if call.request}.get(step)


def prompt_html(call: ModelCall, known: int) -> Html:
    """The request's own messages. Past `known` characters, the scratchpad is marked as new."""
    blocks = []
    for number, (role, content) in enumerate(_messages(call)):
        parts, done = [], 0
        for span in (span for span in call.slots if span.message == number):
            value, style = content[span.start : span.end], f"slot {span.slot}-slot"
            old = max(known, 0) if span.slot == "agent_scratchpad" else len(value)
            known -= len(value) if span.slot == "agent_scratchpad" else 0
            parts += [content[done : span.start], tag("span", style, value[:old])]
            parts += [tag("ins", style, value[old:])] if value[old:] else []
            done = span.end
        text = tag("pre", "", *parts, content[done:])
        blocks.append(tag("div", "message", tag("span", "role", role), text))
    # Laid out from the bottom, it opens at its end, where the slots and the growth are.
    return tag("div", "prompt", tag("div", "", *blocks), tabindex="0")


def _messages(call: ModelCall) -> list[tuple[str, str]]:
    messages = call.request.get("messages")
    turns = [m for m in messages if isinstance(m, dict)] if isinstance(messages, list) else []
    written = [
        (str(turn.get("role")), str(turn.get("content") or "") + _json(turn.get("tool_calls")))
        for turn in turns
    ]
    return written + ([("tools", _json(tools))] if (tools := call.request.get("tools")) else [])


def raw_reply(call: ModelCall) -> str:
    return "\n".join(filter(None, [call.reply, _json([c.model_dump() for c in call.tool_calls])]))


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False) if value else ""


def scratchpad_length(call: ModelCall) -> int:
    return sum(span.end - span.start for span in call.slots if span.slot == "agent_scratchpad")


def _figures(run: Run, call: ModelCall) -> str:
    if not call.sent:
        return t("inside.not_sent", step=call.step)
    time = "inside.time_shared" if call.shared_its_server else "inside.time"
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
