"""What went wrong in a run, as far as its lines show."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from core.agent.parser.labels import split_sections
from core.agent.parser.turn import parse_turn
from core.agent.rules import action_key
from core.audit.lines import EXECUTORS_REMARK, UNKNOWN_TOOL, UNSURE
from core.audit.observations import Source, letters, quoted_text
from core.base.messages import Message, message
from core.runs.events import Event
from core.runs.run import Run

# A tool that computes has no document, so it is never among the sources.
COMPUTES = re.compile(r"calc|math|python|repl|계산", re.IGNORECASE)
ARITHMETIC = re.compile(r"[\d\s.,()]++(?:[-+*/^%\xd7\xf7]++[\d\s.,()]++)+")


class Finding(NamedTuple):
    kind: str
    place: int  # among the run's events
    message: Message


class Audit(NamedTuple):
    run: Run
    findings: list[Finding]
    had_sources: bool
    caveats: Sequence[Message] = ()


def audit(run: Run, sources: Mapping[str, str]) -> list[Finding]:
    """`sources` has the whole text of each tool's document, by the tool's name."""
    names = [tool.name for tool in run.spec.tools]
    checks = (
        skipped_thoughts(run),
        repeats(run),
        unreadable_replies(run),
        unknown_tools(run, [*names, *sources]),
        invented_observations(run, sources),
    )
    return sorted((finding for found in checks for finding in found), key=lambda f: f.place)


def caveats(run: Run, sources: Mapping[str, str]) -> list[Message]:
    """What the audit could not see. Without them, "No findings" would promise too much."""
    told = [UNSURE] if _is_unsure(run) else []
    told += [run.problem] if run.problem else []
    given = set(map(letters, sources))
    results = (event for event in run.events if event.kind == "observation" and event.tool)
    unchecked = sorted({str(e.tool) for e in results if letters(str(e.tool)) not in given})
    if not sources:
        told.append(message("finding.no_sources"))
    elif unchecked:
        told.append(message("finding.unchecked", tools=", ".join(unchecked[:10])))
    return told


def skipped_thoughts(run: Run) -> Iterator[Finding]:
    if run.spec.strategy == "tool-calling":  # Nothing asks such an agent for a Thought.
        return
    thought_about = {event.step for event in run.events if event.kind == "thought"}
    unsure = _is_unsure(run)
    for place, action in _actions(run):
        # Without colours, a Thought that has no label is lost in the result before it.
        if action.step not in thought_about and not (unsure and action.step > 1):
            yield _finding("skipped_thought", place, action)


def repeats(run: Run) -> Iterator[Finding]:
    first: dict[tuple[str | None, str], int] = {}
    for place, event in enumerate(run.events):
        if event.kind == "answer" and not run.spec.critic:
            first.clear()  # What follows in a log belongs to another question.
        elif event.kind == "action" and event.author != "code":
            key = action_key(event.tool, event.text)
            if key in first:
                yield _finding("repeated_action", place, event, first=first[key])
            first.setdefault(key, event.step)


def unreadable_replies(run: Run) -> Iterator[Finding]:
    for place, event in enumerate(run.events):
        is_remark = event.kind == "correction" and EXECUTORS_REMARK.search(event.text)
        if is_remark and UNKNOWN_TOOL not in event.text:
            yield _finding("unreadable_reply", place, event)


def unknown_tools(run: Run, names: Sequence[str]) -> Iterator[Finding]:
    known, events = set(map(letters, names)), run.events
    for place, (event, following) in enumerate(zip(events, [*events[1:], None], strict=False)):
        if event.kind == "unreadable" and parse_turn(event.text, names).mistake == "unknown_tool":
            written = next(s.text for s in split_sections(event.text) if s.label == "action")
            yield _finding("unknown_tool", place, event.changed(tool=written[:80]))
        elif event.kind != "action":
            continue
        elif following and following.kind == "correction" and UNKNOWN_TOOL in following.text:
            yield _finding("unknown_tool", place, event)
        elif known and letters(event.tool or "") not in known and not _computes(event):
            wording = "unknown_tool" if run.spec.tools else "not_a_source"
            yield _finding("unknown_tool", place, event, wording)


def invented_observations(run: Run, sources: Mapping[str, str]) -> Iterator[Finding]:
    given, runs_on = set(map(letters, sources)), _is_unsure(run)
    texts = {
        place: quoted_text(event.text)
        for place, event in enumerate(run.events)
        if event.kind == "observation" and letters(event.tool or "") in given
    }
    source = Source(" ".join(sources.values()), list(texts.values()))
    kind = "invented_observation"
    for place, event in enumerate(run.events):
        if event.kind == "invented" and _has_observation(event.text):
            yield _finding(kind, place, event, "own_observation")
        elif not texts.get(place):
            continue
        elif source.lacks_the_words(texts[place], runs_on=runs_on):
            yield _finding(kind, place, event, start=" ".join(event.text.split())[:80])
        elif number := source.changed_number(texts[place], runs_on=runs_on):
            yield _finding(kind, place, event, "changed_number", number=number[:40])


def _computes(action: Event) -> bool:
    return bool(COMPUTES.search(action.tool or "") or ARITHMETIC.fullmatch(action.text))


def _has_observation(text: str) -> bool:
    return any(section.label == "observation" and section.text for section in split_sections(text))


def _actions(run: Run) -> list[tuple[int, Event]]:
    """In plain RAG code acts, and nobody is expected to think."""
    return [(at, e) for at, e in enumerate(run.events) if e.kind == "action" and e.author != "code"]


def _is_unsure(run: Run) -> bool:
    return any(event.message == UNSURE for event in run.events)


def _finding(kind: str, place: int, event: Event, wording: str = "", **values: object) -> Finding:
    tool = (event.tool or "?")[:80]
    return Finding(
        kind, place, message(f"finding.{wording or kind}", step=event.step, tool=tool, **values)
    )
