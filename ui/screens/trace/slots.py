"""ReAct from the prompt's side: its four slots, as a real run filled them at each step."""

import re

from core.runs.prompts import SLOTS
from core.runs.run import ModelCall, Run
from ui.lesson.going_live import quiet_row
from ui.lesson.measured import how_measured
from ui.lesson.outline import check_question
from ui.screens.trace.recordings import as_offered, first_of, picked_from, runs_on_offer, traced
from ui.screens.trace.run_picker import VIEWING
from ui.session.visitor import t
from ui.widgets.fields import either
from ui.widgets.html import Html, draw, tag

SCRATCHPAD = "agent_scratchpad"
NO_CALL = ModelCall(step=0)  # With it, the slots are drawn empty.


def draw_slots() -> None:
    results = traced()
    runs = runs_on_offer(results)
    # The run that the learner has just watched, if it is a recording.
    run = runs.get(VIEWING.get()) or runs[first_of(list(runs))] if runs else None
    draw(tag("p", "takeaway", t("trace.name")))
    draw(_prompt_and_reply(*_choose_step(run) if run else (NO_CALL, NO_CALL)))
    check_question("trace")
    if run:
        with quiet_row("slots"):
            how_measured(
                as_offered(results),
                t("trace.picked" if picked_from(run) else "measured.demonstration"),
            )


def _choose_step(run: Run) -> tuple[ModelCall, ModelCall]:
    """The chosen step's last try, and the step's before it."""
    calls = {call.step: call for call in run.calls if call.request}
    options = {str(step): t("slots.step", step=step) for step in calls}
    step = int(either(t("slots.about"), "slots-step", options))
    return calls[step], calls.get(step - 1, NO_CALL)


def _prompt_and_reply(call: ModelCall, before: ModelCall) -> Html:
    rows = []
    for slot in SLOTS["react"]:
        known = len(_lines(before, slot))
        lines = [
            tag("ins" if number >= known else "span", f"clipped slot {slot}-slot", line)
            for number, line in enumerate(_lines(call, slot))
        ]
        name = tag("dt", "", tag("code", "", f"{{{slot}}}"), " ", t(f"slots.{slot}"))
        value = tag("div", "body", *lines or [tag("span", "aside", t("trace.empty"))])
        rows += [name, tag("dd", f"{slot}-slot", value, tabindex="0")]
    prompt = tag("section", "", tag("h2", "over", t("slots.prompt")), tag("dl", "", *rows))
    written = tag("pre", "raw", call.reply.strip(), tabindex="0")
    reply = tag("section", "", tag("h2", "over", t("slots.reply")), written)
    return tag("div", "four-slots", prompt, reply)


def _lines(call: ModelCall, slot: str) -> list[str]:
    """Cut out of the request that was really sent: one for each tool, reply or Observation."""
    spans = [span for span in call.slots if span.slot == slot]
    values = (call.request["messages"][s.message]["content"][s.start : s.end] for s in spans)
    starts = r"\n(?=Thought:|Observation:)" if slot == SCRATCHPAD else r"\n\n(?=name:)"
    parts = (part.strip() for value in values for part in re.split(starts, value))
    # Where the scratchpad is one text, it ends on the cue for the next Thought.
    return [" ".join(part.split()) for part in parts if part not in ("", "Thought:")]
