"""Prompt templates and their slots. The templates are data, in assets/<language>/prompts/."""

import json
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from string import Formatter
from typing import NamedTuple

from core.messages import BadInputError
from core.paths import ASSETS
from core.texts import Language
from core.trace import ChatMessage, Prompt, PromptStyle, RunSpec, SlotSpan, Strategy

SLOTS: dict[Strategy, tuple[str, ...]] = {
    "react": ("tools", "tool_names", "input", "agent_scratchpad"),
    "plain": ("context", "input"),
}


class Step(NamedTuple):
    """One entry of the scratchpad."""

    reply: str
    observation: str


@dataclass(frozen=True)
class FilledPrompt:
    messages: list[ChatMessage]
    slots: list[SlotSpan]
    grammar: str | None


@cache
def load_prompt(strategy: Strategy, style: PromptStyle, language: Language) -> Prompt:
    folder = ASSETS / language / "prompts"

    def read(name: str) -> dict[str, object]:
        return tomllib.loads((folder / f"{name}.toml").read_text(encoding="utf-8"))

    fields = read("plain") if strategy == "plain" else read(f"react_{style}") | read("corrections")
    return Prompt.model_validate({"style": style, **fields})


def fill(spec: RunSpec, scratchpad: Sequence[Step] = (), context: str = "") -> FilledPrompt:
    """Put the run's values into its prompt, and note where each one went."""
    values = {
        # On one line ("name: description"), small models take the description for the name.
        "tools": "\n\n".join(f"name: {t.name}\ndescription: {t.description}" for t in spec.tools),
        "tool_names": ", ".join(tool.name for tool in spec.tools),
        "input": spec.question,
        "agent_scratchpad": "".join(
            f" {step.reply.removeprefix('Thought: ')}\nObservation: {step.observation}\nThought:"
            for step in scratchpad
        ),
        "context": context,
    }
    _check_slots(spec)
    filled = FilledPrompt([], [], _grammar(spec, first=not scratchpad) if spec.grammar else None)
    for template in spec.prompt.messages:
        if template.role != "scratchpad":
            _append(filled, template, values)
            continue
        for step in scratchpad:
            turns = (("assistant", step.reply), ("user", f"Observation: {step.observation}"))
            for role, turn in turns:
                as_turn = template.model_copy(update={"role": role})
                _append(filled, as_turn, values | {"agent_scratchpad": turn})
    return filled


def _grammar(spec: RunSpec, *, first: bool) -> str:
    """The form of a reply, in llama.cpp's GBNF. What to search, where, and when to stop stay free.

    Left alone, a small model drops a label, writes all its steps at once, or skips the list of
    what it needs and then forgets a part of the question.
    """
    opening = f"Thought: {spec.prompt.opening if first else ''}".strip()
    tools = " | ".join(json.dumps(f" {tool.name}") for tool in spec.tools)
    return "\n".join(
        [
            rf'root ::= {json.dumps(opening, ensure_ascii=False)} line "\n" (action | answer)',
            rf'action ::= "Action:" ({tools}) "\nAction Input:" line "\n"?',
            r'answer ::= "Final Answer:" .+',
            r'line ::= " " [^\n]+',
        ]
    )


def _append(filled: FilledPrompt, template: ChatMessage, values: dict[str, str]) -> None:
    # Values are appended, never formatted again, so braces in them stay as they are.
    text = ""
    for literal, slot, _, _ in Formatter().parse(template.text):
        text += literal
        if slot is not None:
            start, text = len(text), text + values[slot]
            span = SlotSpan(slot=slot, message=len(filled.messages), start=start, end=len(text))
            filled.slots.append(span)
    filled.messages.append(ChatMessage(role=template.role, text=text))


def _check_slots(spec: RunSpec) -> None:
    found = {
        slot
        for template in spec.prompt.messages
        for _, slot, _, _ in Formatter().parse(template.text)
        if slot is not None
    }
    wanted = set(SLOTS[spec.strategy])
    for key, slots in (("slot_missing", wanted - found), ("slot_unknown", found - wanted)):
        if slots:
            raise BadInputError(key, slots=", ".join(f"{{{slot}}}" for slot in sorted(slots)))
