"""Logs to try the audit on: real recorded runs, printed as other programs would print them."""

import json
from collections.abc import Callable
from typing import NamedTuple

from core.base.texts import Language
from core.course.recordings import RecordingKey, find_recording
from core.runs.events import Event, as_written
from core.runs.run import Run

PRINTED = ("thought", "action", "invented", "observation", "answer")
MODEL, TOOL, END = "\u241b[32;1m", "\u241b[36;1m", "\u241b[0m"  # with a visible escape character


def as_react_text(run: Run) -> str:
    return "\n".join([f"Question: {run.spec.question}", *map(_line, _printed(run))])


def as_executor_log(run: Run) -> str:
    lines = (
        f"{TOOL}{event.text}{END}" if event.author == "tool" else f"{MODEL}{_line(event)}{END}"
        for event in _printed(run)
    )
    return "\n".join(["> Entering new AgentExecutor chain...", *lines, "> Finished chain."])


def as_messages(run: Run) -> str:
    messages: list[dict[str, object]] = [{"role": "user", "content": run.spec.question}]
    for number, event in enumerate(run.events):
        if event.kind == "action":
            arguments = json.dumps({"query": event.text}, ensure_ascii=False)
            call = {"id": f"c{number}", "function": {"name": event.tool, "arguments": arguments}}
            messages.append({"role": "assistant", "tool_calls": [call]})
        elif event.kind == "observation":
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": event.text})
        elif event.kind == "answer":
            messages.append({"role": "assistant", "content": event.text})
    return json.dumps(messages, ensure_ascii=False, indent=1)


class Sample(NamedTuple):
    recording: tuple[str, str, str]  # scene, condition, question
    write: Callable[[Run], str]


SAMPLES = {
    "executor": Sample(("break-it", "no_stop", "us_fcc_chair"), as_executor_log),
    "react": Sample(("break-it", "no_scratchpad", "cooperation"), as_react_text),
    "messages": Sample(("tool-calling", "tool_calling", "compare"), as_messages),
}


def sample_runs(language: Language) -> dict[str, Run]:
    """Those that are recorded."""
    keys = {name: RecordingKey(*sample.recording, language) for name, sample in SAMPLES.items()}
    return {name: run for name, key in keys.items() if (run := find_recording(key))}


def _printed(run: Run) -> list[Event]:
    return [event for event in run.events if event.kind in PRINTED]


def _line(event: Event) -> str:
    return f"Observation: {event.text}" if event.kind == "observation" else as_written([event])
