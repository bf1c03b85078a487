"""What every reader of logs makes: lines, each with the author that the log claims for it."""

import ast
import json
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from core.base.messages import BadInputError, message
from core.base.texts import Language
from core.running.specs import SEARCH
from core.runs.events import Event, EventKind, notice
from core.runs.spec import NO_MODEL, Prompt, RunSpec, ToolSpec

UNKNOWN_TOOL = "is not a valid tool"  # LangChain's and LangGraph's words
EXECUTORS_REMARK = re.compile(
    rf"Invalid Format:|Invalid or incomplete response|Could not parse LLM output|{UNKNOWN_TOOL}"
)
# How frameworks, and Python itself, report that a tool failed.
ERROR = re.compile(
    r"\w*(?:Error|Exception)[:(]|Error (?:executing|invoking|calling) tool|Traceback \(most"
    r"|Tool (?:execution|input validation) error|\d+ validation errors? for|An error occurred while"
    r"|MCP error -\d+"
)
NO_COLOURS = notice(message("notice.log_without_colours"))
LOOSE_ARGUMENTS = notice(message("notice.log_loose_arguments"))
DOUBTS = (NO_COLOURS, LOOSE_ARGUMENTS)
MARKED_AS_ERROR = notice(message("notice.log_marks_error"))


class Reading(NamedTuple):
    question: str
    lines: Sequence[Event]
    calls_tools: bool  # Its actions are data, such as JSON, so no Thought is expected.
    shows_authors: bool  # Colours or roles tell a tool's result from the model's words.


def outside_spec(
    question: str, language: Language, tools: Mapping[str, str], *, calls_tools: bool
) -> RunSpec:
    """Of an agent in another program. `tools` has each one's description by its name."""
    return RunSpec(
        question=question,
        language=language,
        strategy="tool-calling" if calls_tools else "react",
        tools=tuple(ToolSpec(name=name, description=about) for name, about in tools.items()),
        search=SEARCH["standard"],
        prompt=Prompt(style="standard", messages=()),
        model=NO_MODEL,
    )


def by_model(kind: EventKind, text: str, tool: str | None = None) -> Event:
    return Event(kind=kind, author="model", text=text.strip(), tool=tool)


def result(text: str) -> Event:
    """A tool's result, or what the executor said in its place."""
    if EXECUTORS_REMARK.search(text):
        return Event(kind="correction", author="code", text=text.strip())
    return Event(kind="observation", author="tool", text=text.strip())


def call(tool: str, arguments: object) -> Event:
    """One form for the input, so that the same call in other dress is still a repeat."""
    if isinstance(arguments, str) and arguments.lstrip().startswith("{"):
        arguments = as_data(arguments.strip())
    if isinstance(arguments, dict) and len(arguments) == 1:
        (arguments,) = arguments.values()
    if isinstance(arguments, dict):
        arguments = ", ".join(sorted(f"{name}: {value}" for name, value in arguments.items()))
    return by_model("action", str(arguments), tool.strip())


def next_run(question: str) -> Event:
    return notice(message("notice.log_next_run", question=question))


def is_next_run(line: Event) -> bool:
    return bool(line.message and line.message.key == "notice.log_next_run")


def not_understood(text: str) -> BadInputError:
    """A step that is skipped in silence would make a faulty run look healthy."""
    return BadInputError("log_not_understood", start=start_of(text))


def start_of(text: str) -> str:
    return " ".join(text[:200].split())[:80]


def as_data(written: str) -> object:
    """Logs hold data as JSON, or as Python prints it. Any other text comes back as it is."""
    for read in (json.loads, ast.literal_eval):
        try:
            return read(written)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return written
