"""What went wrong in a run, as far as its lines show."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from text_to_num import alpha2digit

from core.agent.answer_checks import unsupported_numbers
from core.agent.parser.labels import split_sections
from core.agent.parser.turn import parse_turn
from core.agent.rules import action_key
from core.audit import lines
from core.audit.observations import Source, letters, quoted_text
from core.base.messages import Message, message
from core.course.questions import numbers_in
from core.runs.events import Event
from core.runs.picture.inside import messages_of
from core.runs.run import Run
from core.runs.spec import earlier_exchanges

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
    scope: list[Message]


def audit(run: Run, sources: Mapping[str, str]) -> list[Finding]:
    """`sources` has the whole text of each tool's document, by the tool's name."""
    findings = [*skipped_thoughts(run), *repeats(run), *refusals_and_errors(run)]
    findings += unknown_tools(run, [*(tool.name for tool in run.spec.tools), *sources])
    findings += [*invented_observations(run, sources), *unsupported_answers(run)]
    return sorted(findings, key=lambda finding: finding.place)


def scope(run: Run, sources: Mapping[str, str]) -> list[Message]:
    """What was checked, and what could not be. "No findings" alone would promise too much."""
    tools = sorted({e.tool for e in run.events if e.kind == "observation" and e.tool})
    sourced = [tool for tool in tools if letters(tool) in map(letters, sources)]
    others = [tool for tool in tools if tool not in sourced]
    applies = {
        "steps": True,
        "thoughts": run.spec.strategy != "tool-calling",
        "numbers": _answers(run),
        "sourced": sourced,
        "unsourced": others,
        "names": not (run.spec.tools or sources),
        "meaning": True,
    }
    names = {"sourced": ", ".join(sourced[:10]), "unsourced": ", ".join(others[:10])}
    told = [message(f"scope.{key}", tools=names.get(key, "")) for key in applies if applies[key]]
    doubts = (doubt.message for doubt in lines.DOUBTS if _has(run, doubt))
    return [*told, *filter(None, (*doubts, run.problem))]


def skipped_thoughts(run: Run) -> Iterator[Finding]:
    if run.spec.strategy == "tool-calling":  # Nothing asks such an agent for a Thought.
        return
    thought_about = {event.step for event in run.events if event.kind == "thought"}
    # Without colours, a Thought that has no label is lost in the result before it.
    unsure = _has(run, lines.NO_COLOURS)
    for place, event in enumerate(run.events):
        if (
            _is_choice(event)
            and event.step not in thought_about
            and not (unsure and event.step > 1)
        ):
            yield _finding("skipped_thought", place, event)


def repeats(run: Run) -> Iterator[Finding]:
    first: dict[tuple[object, ...], int] = {}
    is_loose = _has(run, lines.LOOSE_ARGUMENTS)
    for place, event, following in _in_pairs(run):
        if lines.is_next_run(event) or (event.kind == "answer" and not run.spec.critic):
            first.clear()  # What follows in a log belongs to another question.
        elif _is_choice(event):
            keys: dict[tuple[object, ...], str] = {action_key(event.tool, event.text): ""}
            if is_loose:
                starts = (line.text.partition("\n")[0] for line in (event, following))
                keys[(event.tool, *starts)] = "likely_repeat"
            if key := next((key for key in keys if key in first), None):
                yield _finding("repeated_action", place, event, keys[key], first=first[key])
            first.update({key: event.step for key in keys if key not in first})


def refusals_and_errors(run: Run) -> Iterator[Finding]:
    for place, event, following in _in_pairs(run):
        is_remark = event.kind == "correction" and lines.EXECUTORS_REMARK.search(event.text)
        is_marked = following.message == lines.MARKED_AS_ERROR.message
        if is_remark and lines.UNKNOWN_TOOL not in event.text:
            yield _finding("unreadable_reply", place, event)
        elif event.kind == "observation" and (is_marked or lines.ERROR.match(event.text)):
            yield _finding("tool_error", place, event, start=lines.start_of(event.text))


def unknown_tools(run: Run, names: Sequence[str]) -> Iterator[Finding]:
    known = set(map(letters, names))
    for place, event, following in _in_pairs(run):
        computes = COMPUTES.search(event.tool or "") or ARITHMETIC.fullmatch(event.text)
        if event.kind == "unreadable" and parse_turn(event.text, names).mistake == "unknown_tool":
            written = next(s.text for s in split_sections(event.text) if s.label == "action")
            yield _finding("unknown_tool", place, event.changed(tool=written[:80]))
        elif event.kind != "action":
            continue
        elif following.kind == "correction" and lines.UNKNOWN_TOOL in following.text:
            yield _finding("unknown_tool", place, event)
        elif known and letters(event.tool or "") not in known and not computes:
            yield _finding("unknown_tool", place, event, "" if run.spec.tools else "not_a_source")


def invented_observations(run: Run, sources: Mapping[str, str]) -> Iterator[Finding]:
    given, unsure = set(map(letters, sources)), _has(run, lines.NO_COLOURS)
    texts = {
        place: quoted_text(event.text)
        for place, event in enumerate(run.events)
        if event.kind == "observation" and letters(event.tool or "") in given
    }
    source, kind = Source(" ".join(sources.values()), list(texts.values())), "invented_observation"
    for place, event, following in _in_pairs(run):
        sections = split_sections(event.text) if event.kind == "invented" else []
        runs_on = unsure and following.kind != "thought"
        if any(section.label == "observation" and section.text for section in sections):
            yield _finding(kind, place, event, "own_observation")
        elif not texts.get(place):
            continue
        elif number := source.changed_number(texts[place], runs_on=runs_on):
            yield _finding(kind, place, event, "changed_number", number=number[:40])
        elif words := source.foreign_words(texts[place], runs_on=runs_on):
            yield _finding(kind, place, event, start=lines.start_of(words))


def unsupported_answers(run: Run) -> Iterator[Finding]:
    # If the log leaves out the question, what the tools were asked is all that is known of it.
    kinds = ("observation", "notice") if run.spec.question else ("observation", "notice", "action")
    told = [
        run.spec.question,
        *_said_earlier(run),
        *(e.text for e in run.events if e.kind in kinds),
    ]
    known = numbers_in("\n".join([*told, alpha2digit("\n".join(told), "en", 0)]))
    for place, event in _answers(run):
        if numbers := unsupported_numbers(event.text, known):
            yield _finding("unsupported_answer", place, event, numbers=", ".join(numbers)[:80])


def _said_earlier(run: Run) -> list[str]:
    """A watched agent's earlier questions and results are known only from its first request."""
    if not (run.is_watched and run.calls and run.spec.strategy == "tool-calling"):
        return [line.text for turn in earlier_exchanges(run.spec) for line in turn.events]
    turns = messages_of(run.calls[0])
    return [content for role, content in turns if role in ("user", "tool")]


def _answers(run: Run) -> list[tuple[int, Event]]:
    """A sum that is solved with no tools is all the model's own numbers."""
    answers = [(at, e) for at, e in enumerate(run.events) if e.kind == "answer"]
    return answers if run.spec.strategy != "solve" else []


def _in_pairs(run: Run) -> Iterator[tuple[int, Event, Event]]:
    """Each line, with its place and the line after it. The last is paired with itself."""
    return zip(count(), run.events, [*run.events[1:], *run.events[-1:]])


def _is_choice(event: Event) -> bool:
    """In plain RAG code acts, and nobody is expected to think."""
    return event.kind == "action" and event.author != "code"


def _has(run: Run, notice: Event) -> bool:
    return any(event.message == notice.message for event in run.events)


def _finding(kind: str, place: int, event: Event, wording: str = "", **values: object) -> Finding:
    values |= {"step": event.step, "tool": (event.tool or "?")[:80]}
    return Finding(kind, place, message(f"finding.{wording or kind}", **values))
