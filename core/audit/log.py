"""Turns a log into a Run: AgentExecutor's, with or without colours, or plain ReAct text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.agent.parser.labels import Section, split_sections
from core.agent.parser.turn import parse_turn
from core.base.decoding import decode
from core.base.messages import BadInputError, message
from core.base.texts import language_of
from core.base.tidy import tidy
from core.running.specs import SEARCH
from core.runs.events import Author, Event, EventKind, notice
from core.runs.run import Run, read_run
from core.runs.spec import NO_MODEL, Prompt, RunSpec

MAX_LOG_MEGABYTES = 1
# Copying keeps the escape character, spells it out, or loses it.
COLOUR = re.compile(r"(?:\x1b|\\x1b|\\u001b|\\033|\^\[|\u241b|\ufffd|\u2190)?\[(\d{1,2}(?:;\d+)*)m")
GREEN, RESET = "32", "0"  # AgentExecutor prints the model in green, and no tool.
FRAME = re.compile(r"^> (?:Entering new .*chain\.*|Finished chain\.?) *$", re.MULTILINE)
INVOKING = re.compile(r"Invoking: `(.*?)` with `(.*)`")  # how a tool-calling agent logs an Action
# A result ends with no line break, so without colours the next label is glued to it.
GLUED = re.compile(r"(?<=[^\s*_#>`\"'])(?=Thought:|Action:|Final Answer:)")
EXECUTORS_REMARK = re.compile(
    r"Invalid Format:|Invalid or incomplete response|is not a valid tool, try one of"
)
UNSURE = message("notice.log_without_colours")


class Piece(NamedTuple):
    text: str
    author: Author | None  # None where no colour tells


def read_log_file(data: bytes, name: str) -> Run:
    """A saved Run, or a log."""
    content = decode(data, name) if data else ""
    if re.match(r'\s*\{\s*"', content) and '"format"' in content:
        return read_run(content.encode())
    return read_log(content)


def read_log(log: str) -> Run:
    if len(log) > MAX_LOG_MEGABYTES * 2**20:
        raise BadInputError("log_too_large", limit=MAX_LOG_MEGABYTES)
    pieces = list(_pieces(log))
    lines = [line for piece in pieces for line in _lines(piece)]
    if not any(line.kind in ("action", "answer") for line in lines):
        raise BadInputError("not_a_log")
    # Notebooks often print the answer once more, above the steps.
    while lines[0].kind == "answer" and len(lines) > 1:
        del lines[0]
    if any(piece.author is None and "> Entering new" in piece.text for piece in pieces):
        lines.insert(0, notice(UNSURE))

    labelled = (s for piece in pieces if piece.author != "tool" for s in split_sections(piece.text))
    question = next((section.text for section in labelled if section.label == "question"), "")
    spec = RunSpec(
        question=question,
        language=language_of(log),
        strategy="react",
        tools=(),
        search=SEARCH["standard"],
        prompt=Prompt(style="standard", messages=()),
        model=NO_MODEL,
    )
    answer = lines[-1].text if lines[-1].kind == "answer" else None
    return Run(
        spec=spec,
        events=tuple(_numbered(lines)),
        ending="interrupted" if answer is None else "answered",
        answer=answer,
        problem=message("problem.log_ends_early") if answer is None else None,
    )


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


def _lines(piece: Piece) -> Iterator[Event]:
    if piece.author == "tool":
        yield _result(piece.text)
        return
    written = INVOKING.sub(r"\nAction: \1\nAction Input: \2", FRAME.sub("", piece.text))
    sections = split_sections(written)
    for section, following in zip(sections, [*sections[1:], None], strict=True):
        if section.label == "action":
            yield from _action(section, following, piece.author)
        elif section.label == "observation" and section.text and piece.author:
            yield _line("invented", f"Observation: {section.text}")
        elif section.label == "observation" and section.text:
            yield _result(section.text)
        elif section.label == "answer" and section.text:
            yield _line("answer", section.text)
        elif section.label == "thought" and section.text and not _is_preamble(section, following):
            yield _line("thought", section.text)


def _action(action: Section, following: Section | None, author: Author | None) -> Iterator[Event]:
    given = following.text if following and following.label == "input" else ""
    below = ""
    if author is None and not re.match(r"[{\[`]", given):  # The result may follow with no label.
        given, _, below = given.partition("\n")
    name = re.search(r"[\w-]+", action.text.replace("\\_", "_"))
    turn = parse_turn(f"Action: {action.text}\nAction Input: {given}", [name[0]] if name else [])
    yield _line("action", turn.input or given, turn.tool or action.text.partition("\n")[0])
    if below.strip() or (author is None and EXECUTORS_REMARK.search(given)):
        yield _result(below.strip() or given)


def _is_preamble(section: Section, following: Section | None) -> bool:
    """Text with no label, above the log proper."""
    return section.rest == section.after and bool(
        following and following.label in ("thought", "question")
    )


def _result(text: str) -> Event:
    if EXECUTORS_REMARK.search(text):
        return Event(kind="correction", author="code", text=text)
    return Event(kind="observation", author="tool", text=text)


def _line(kind: EventKind, text: str, tool: str | None = None) -> Event:
    return Event(kind=kind, author="model", text=text, tool=tool)


def _numbered(lines: list[Event]) -> Iterator[Event]:
    """A step begins when the model writes again after its last turn was complete."""
    step, complete, tool = 1, False, None
    for line in lines:
        if complete and line.kind in ("thought", "action", "answer"):
            step, complete = step + 1, False
        complete = complete or line.kind not in ("thought", "notice")
        tool = line.tool or tool
        yield line.changed(step=step, tool=tool if line.kind == "observation" else line.tool)
