"""Reads one ReAct reply: an action to run, a final answer, or a mistake to correct."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from core.agent.parser.labels import Section, split_sections
from core.runs.events import Event

# Each has a correction in assets/<language>/prompts/corrections.toml.
Mistake = Literal[
    "empty", "no_action", "unknown_tool", "several_tools", "no_input", "empty_answer", "cut_off"
]
CallMistake = Literal["empty", "unknown_tool", "bad_arguments", "cut_off"]  # call_corrections.toml

# Whole words only: "name", "nullify" and "none_of_these" are tools that the model made up.
NO_TOOL = re.compile(
    r"\W*(?:none|n/?a|null|no (?:action|tool)s?|없음|필요 ?없)(?![.-]?[a-z0-9]|[\w-]*_)|\W*$", re.I
)
CALL = re.compile(r"[`*]*([\w-]+) *(?:\((.*)\)|\[(.*)\])[`*.]*", re.DOTALL)
# One argument as Python would write it: {'query': '...'}, or query="..."
NAMED_INPUT = re.compile(
    r"""(?:\{\s*+['"]?\w++['"]?\s*+:\s*+|\w++=)(['"])((?:(?!\1).)*+)\1\s*+\}?"""
)
WRAPPERS = ('""', "''", "``", "\u201c\u201d", "\u2018\u2019", ("**", "**"))


@dataclass(frozen=True)
class Turn:
    kind: Literal["action", "final", "error"]
    thought: str = ""
    tool: str | None = None
    input: str | None = None
    answer: str | None = None
    mistake: Mistake | CallMistake | None = None
    written: str = ""  # the Action lines that could not be used
    invented: str = ""  # what the model wrote past its turn
    observation: Event | None = None  # if a script gives the Action's result

    def for_scratchpad(self) -> str:
        """The turn in the standard form, without anything invented."""
        lines = [f"Thought: {self.thought}" if self.thought else "", self.written]
        if self.kind == "action":
            lines += [f"Action: {self.tool}", f"Action Input: {self.input}"]
        return "\n".join(line for line in lines if line) or "Thought:"


def parse_turn(text: str, tool_names: Sequence[str]) -> Turn:
    """Whichever comes first, an Action or a Final Answer, is the turn."""
    sections = split_sections(text)
    thoughts: list[str] = []
    invented: list[str] = []
    last_answer = max((at for at, s in enumerate(sections) if s.label == "answer"), default=0)
    for number, section in enumerate(sections):
        if section.label == "answer":
            thought, following = "\n".join(thoughts), sections[number + 1 :]
            if _runs_on(section, following):
                return _final(thought, section.text, following[0].rest)
            return _final(thought, section.after, "\n".join(invented))
        if section.label == "action" and not _declines(section, tool_names, number < last_answer):
            return _action("\n".join(thoughts), section, sections[number + 1 :], tool_names)
        if section.label == "observation" and section.text:
            invented.append(f"Observation: {section.text}")
        if section.label == "thought" and section.text:
            thoughts.append(section.text)
    thought = "\n".join(thoughts)
    mistake: Mistake = "no_action" if any(section.text for section in sections) else "empty"
    if any(section.label == "action" and section.text for section in sections):
        mistake = "empty_answer"  # It declined every tool, so what it lacks is the answer.
    return Turn("error", thought, mistake=mistake, invented="\n".join(invented))


def _final(thought: str, answer: str, invented: str = "") -> Turn:
    if not answer:
        return Turn("error", thought, mistake="empty_answer", written="Final Answer:")
    return Turn("final", thought, answer=answer, invented=invented)


def _runs_on(answer: Section, following: list[Section]) -> bool:
    """A model that has answered may start another round. One that ends in a colon is quoting."""
    labels = [section.label for section in following[:2]]
    new_round = labels in (["question", "thought"], ["thought", "action"])
    return new_round and not answer.text.endswith(":") and "```" not in answer.after


def _declines(action: Section, tool_names: Sequence[str], answer_follows: bool) -> bool:
    """`Action: None` and `Action: Final Answer` say that no tool is wanted."""
    if _tools_named(action.text, tool_names):
        return False
    points_to_answer = answer_follows and _bare(action.text) == "finalanswer"
    return points_to_answer or bool(NO_TOOL.match(action.text))


def _action(
    thought: str, action: Section, following: list[Section], tool_names: Sequence[str]
) -> Turn:
    name, _, below = action.text.partition("\n")
    given = ""
    if (call := CALL.fullmatch(name.strip())) and _tools_named(call[1], tool_names):
        name, given = call[1], re.sub(r"^\w+ *= *(?=[\"'])", "", call[2] or call[3] or "")
    written = f"Action: {action.text}"
    if following and following[0].label == "input":
        given, following = following[0].text or given, following[1:]
        written += f"\nAction Input: {given}"
    if _bare(name) == "finalanswer":
        return _final(thought, given or below.strip())

    tool_input, aside = _split_input(given)
    extra = following[0].rest if any(section.text for section in following) else ""
    invented = f"{aside}\n{extra}".strip()
    tools = _tools_named(name, tool_names)
    if len(tools) == 1 and tool_input:
        return Turn("action", thought, tool=tools[0], input=tool_input, invented=invented)
    mistake: Mistake = "several_tools" if tools[1:] else "no_input" if tools else "unknown_tool"
    return Turn("error", thought, mistake=mistake, written=written, invented=invented)


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _tools_named(written: str, tool_names: Sequence[str]) -> list[str]:
    """The name itself; else the name in other dress; else names inside a phrase."""
    words = re.findall(r"[a-z0-9_-]+", written.replace("\\_", "_").lower())
    return (
        [name for name in tool_names if name == written.strip()]
        or [name for name in tool_names if _bare(name) == _bare(written)]
        or [name for name in tool_names if name.lower() in words]
    )


def _split_input(given: str) -> tuple[str, str]:
    """The input, and any remark after it. An input ends with its fence, or at a blank line."""
    if fenced := re.fullmatch(r"```(?:[\w+-]*\n)?(.*?)```(.*)", given, re.DOTALL):
        return _unwrap(fenced[1].strip()), fenced[2].strip()
    tool_input, *aside = re.split(r"\n[ \t]*\n", given, maxsplit=1)
    return _unwrap(tool_input.strip()), "".join(aside)


def _unwrap(tool_input: str) -> str:
    """Take off one wrapper around the whole input. Quotes and asterisks inside it stay."""
    for opening, closing in (tuple(pair) for pair in WRAPPERS):
        inner = tool_input[len(opening) : -len(closing)]
        if tool_input == opening + inner + closing and closing not in inner:
            return inner.strip()
    try:
        (value,) = json.loads(tool_input).values()  # {"query": "..."}
    except (ValueError, AttributeError, RecursionError):
        named = NAMED_INPUT.fullmatch(tool_input)
        return named[2].strip() if named else tool_input
    return value.strip() if isinstance(value, str) else tool_input
