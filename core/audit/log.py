"""Turns a log into a Run. A log that no reader understands is refused."""

import re
from collections.abc import Iterator, Sequence

from core.audit.chat_log import read_chat
from core.audit.lines import UNKNOWN_TOOL, Reading, is_next_run, outside_spec
from core.audit.printed_log import read_printed
from core.base.decoding import decode, without_fence
from core.base.messages import BadInputError, message
from core.base.texts import language_of
from core.runs.events import Event
from core.runs.run import Run, read_run

MAX_LOG_MEGABYTES = 1


def read_log_file(data: bytes, name: str) -> Run:
    """A saved Run, or a log."""
    content = without_fence(decode(data, name))
    if re.match(r'\s*\{\s*"', content) and '"format"' in content and '"spec"' in content:
        return read_run(content.encode())
    return read_log(content)


def read_log(log: str) -> Run:
    if len(log) > MAX_LOG_MEGABYTES * 2**20:
        raise BadInputError("log_too_large", limit=MAX_LOG_MEGABYTES)
    if not log.strip():
        raise BadInputError("empty_log")
    log = without_fence(log).replace("\xa0", " ")  # A web page or a notebook leaves these.
    reading = read_chat(log) or read_printed(log)
    if not any(line.kind in ("action", "answer") for line in reading.lines):
        raise BadInputError("not_a_log")
    events = tuple(_numbered(reading.lines))
    tools = dict.fromkeys(_tools_that_ran(reading, events), "")
    spec = outside_spec(reading.question, language_of(log), tools, calls_tools=reading.calls_tools)
    answer = events[-1].text if events[-1].kind == "answer" else None
    return Run(
        spec=spec,
        events=events,
        ending="interrupted" if answer is None else "answered",
        answer=answer,
        problem=message("problem.log_ends_early") if answer is None else None,
    )


def _numbered(lines: Sequence[Event]) -> Iterator[Event]:
    """A step begins when the model writes again after its last turn was complete."""
    has_steps = any(line.step > 1 for line in lines)
    step, complete, tool = 1, False, None
    for line in lines:
        if complete and (line.kind in ("thought", "action", "answer") or is_next_run(line)):
            step, complete = step + 1, False
        complete = complete or line.kind not in ("thought", "notice")
        tool = line.tool or tool
        yield line.changed(
            step=line.step if has_steps else step,
            tool=tool if line.kind in ("action", "observation") else None,
        )


def _tools_that_ran(reading: Reading, events: Sequence[Event]) -> Iterator[str]:
    """Where a log shows its authors, an executor would have said that a tool does not exist."""
    if reading.shows_authors or reading.calls_tools:
        for line, following in zip(events, [*events[1:], None], strict=True):
            was_refused = following and UNKNOWN_TOOL in following.text
            if line.kind == "action" and line.tool and not was_refused:
                yield line.tool
