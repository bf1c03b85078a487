"""Reads what an agent printed: AgentExecutor's log, with or without colours, or ReAct text."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from core.agent.parser.labels import Section, split_sections
from core.agent.parser.turn import CALL, parse_turn
from core.audit.lines import (
    EXECUTORS_REMARK,
    NO_COLOURS,
    Reading,
    by_model,
    call,
    next_run,
    not_understood,
    result,
)
from core.audit.printed_calls import split_at_calls
from core.base.tidy import tidy
from core.runs.events import Author, Event

# Copying keeps the escape character, spells it out, or loses it.
COLOUR = re.compile(r"(?:\x1b|\\x1b|\\u001b|\\033|\^\[|\u241b|\ufffd|\u2190)?\[(\d{1,2}(?:;\d+)*)m")
GREEN, RESET = "32", "0"  # AgentExecutor prints the model in green, and no tool.
FRAME = re.compile(r"> (?:Entering new [\w ]{0,60}chain\.*|Finished chain\.?)$", re.MULTILINE)
# LlamaIndex prints this above each step, and the question in the first.
STEP_BANNER = re.compile(r"^> Running step \S+ Step input: (?:None$)?", re.MULTILINE)
OTHER_ANSWER = re.compile(r"^(Thought:.*\n+)(?:Answer|AI):", re.MULTILINE)
# A result ends with no line break, so without colours the next label is glued to it.
GLUED = re.compile(r"(?<=[^\s*_#>`\"'])(?=Thought:|Action:|Final Answer:)")
# In what would pass for a Thought, these show a tool's call in some form that is not read here.
OTHER_FORM = re.compile(
    r'"action" ?:|<tool|Invoking:|^\W{0,9}(?:\w+ )?(?:tool|function|observations)(?: \w+)?:',
    re.IGNORECASE | re.MULTILINE,
)


class Piece(NamedTuple):
    text: str
    author: Author | None  # None where no colour tells


def read_printed(log: str) -> Reading:
    starts = [found.start() for found in re.finditer("> Entering new AgentExecutor", log)]
    first, *later = (_read_run(log[a:b]) for a, b in pairwise([0, *starts[1:], None]))
    lines = [line for run in later for line in (next_run(run.question), *run.lines)]
    calls_tools = any(run.calls_tools for run in (first, *later))
    return first._replace(lines=[*first.lines, *lines], calls_tools=calls_tools)


def _read_run(log: str) -> Reading:
    reading = read_pieces(list(_pieces(log)), finished="> Finished chain" in log)
    if reading.shows_authors:
        return reading
    if "> Entering new" in log or "Invoking: `" in log:
        return reading._replace(lines=[NO_COLOURS, *reading.lines])
    kinds = {line.kind for line in reading.lines}
    if kinds == {"thought", "answer"} and _is_unlabelled_lines(split_sections(log)[0]):
        raise not_understood(log)  # Its steps may be anywhere in those lines.
    return reading


def read_pieces(pieces: Sequence[Piece], *, finished: bool) -> Reading:
    lines: list[Event] = []
    question, calls_tools = "", False
    for piece in pieces:
        if piece.author == "tool":
            lines.append(result(piece.text))
            continue
        parts = list(split_at_calls(_with_usual_labels(piece.text)))
        calls_tools |= any(isinstance(part, Event) and part.kind == "action" for part in parts)
        question = question or _question(str(parts[0]))
        written = list(_lines(parts, piece.author))
        lines += _one_reply(written, piece is pieces[-1]) if piece.author else written
    _refuse_other_forms(lines)
    shows_authors = all(piece.author for piece in pieces)
    if finished and shows_authors and lines and lines[-1].kind == "thought":
        lines[-1] = lines[-1].changed(kind="answer")  # A tool-calling agent's has no label.
    # Notebooks often print the answer once more, above the steps.
    first = next((n for n, line in enumerate(lines) if line.kind != "answer"), len(lines) - 1)
    return Reading(question, lines[first:], calls_tools, shows_authors)


def _pieces(log: str) -> Iterator[Piece]:
    first, *rest = COLOUR.split(log)
    codes, texts = rest[::2], rest[1::2]
    if not any(GREEN in code.split(";") for code in codes):
        yield Piece(GLUED.sub("\n", tidy("".join([first, *texts]))), None)
        return
    author: Author | None = None
    for code, text in zip(codes, texts, strict=True):
        colours = [part for part in code.split(";") if len(part) == 2]
        if colours or code == RESET:
            author = None if not colours else "model" if colours[0] == GREEN else "tool"
        if author and text.strip():
            yield Piece(tidy(text), author)
        elif EXECUTORS_REMARK.search(text):  # No tool ran, so it has no tool's colour.
            yield Piece(tidy(text).removeprefix("Observation:").removesuffix("Thought:"), "tool")


def _with_usual_labels(text: str) -> str:
    text = STEP_BANNER.sub("Question: ", FRAME.sub("", text))
    return OTHER_ANSWER.sub(r"\1Final Answer:", text)


def _question(text: str) -> str:
    return next((s.text for s in split_sections(text) if s.label == "question"), "")


def _lines(parts: Sequence[str | Event], author: Author | None) -> Iterator[Event]:
    for before, part in zip([None, *parts], parts, strict=False):
        if isinstance(part, Event):
            yield part
            continue
        sections = split_sections(part)
        follows_a_call = isinstance(before, Event) and before.kind == "action"
        if follows_a_call and author is None and sections and not sections[0].found:
            sections[0] = sections[0]._replace(label="observation")
        yield from _labelled(sections, author)


def _labelled(sections: Sequence[Section], author: Author | None) -> Iterator[Event]:
    for section, following in zip(sections, [*sections[1:], None], strict=False):
        if section.label == "action":
            yield from _action(section, following, author)
        elif section.label == "observation" and section.text:
            yield result(section.text)
        elif section.label == "answer" and section.text:
            yield by_model("answer", section.text)
        elif section.label == "thought" and section.text and not _is_preamble(section, following):
            yield by_model("thought", section.text)


def _action(action: Section, following: Section | None, author: Author | None) -> Iterator[Event]:
    given = following.text if following and following.label == "input" else ""
    below = ""
    if author is None and not re.match(r"[{\[`]", given):  # The result may follow with no label.
        given, _, below = given.partition("\n")
    written = action.text.partition("\n")[0].replace("\\_", "_").strip()
    with_input = CALL.fullmatch(written)  # Search[tide tables], as in the ReAct paper
    name = with_input[1] if with_input else written.strip("`*[]\"'. ")
    if not (given or with_input) and OTHER_FORM.search(action.text):
        yield by_model("thought", action.text)
        return
    turn = parse_turn(f"Action: {written}\nAction Input: {given}", [name])
    if turn.answer or name == "Finish":
        yield by_model("answer", turn.answer or turn.input or "")
    else:
        yield call(name, turn.input or given)
    if below.strip() or (author is None and EXECUTORS_REMARK.search(given)):
        yield result(below.strip() or given)


def _one_reply(lines: list[Event], is_last: bool) -> list[Event]:
    """A result in the model's colour is one that the model wrote, as are the steps after it."""
    past = next((at for at, line in enumerate(lines) if line.author != "model"), None)
    if past is None:
        return lines
    answer = lines[-1:] if is_last and lines[-1].kind == "answer" else []
    rest = "\n".join(line.text for line in lines[past : len(lines) - len(answer)])
    return [*lines[:past], by_model("invented", f"Observation: {rest}"), *answer]


def _is_preamble(section: Section, following: Section | None) -> bool:
    """Text with no label, above the log proper."""
    return not section.found and bool(following and following.label in ("thought", "question"))


def _is_unlabelled_lines(section: Section) -> bool:
    return not section.found and "\n" in section.text


def _refuse_other_forms(lines: Sequence[Event]) -> None:
    """A reply that the executor could not read either is a finding, and no reason to refuse."""
    has_acted = False
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        was_corrected = following and following.kind == "correction"
        other = OTHER_FORM.search(line.text) if line.kind == "thought" else None
        if other and not was_corrected:
            raise not_understood(line.text[other.start() :])
        if line.kind == "observation" and not has_acted:
            raise not_understood(line.text)
        has_acted = line.kind == "action" or (has_acted and line.kind != "thought")
