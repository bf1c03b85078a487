"""Prompt templates and their slots. The templates are data, in assets/<language>/prompts/."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from string import Formatter
from typing import Any, NamedTuple

from core.messages import BadInputError
from core.paths import ASSETS
from core.plan import listed_parts, reminder, reply_grammar
from core.texts import Language
from core.trace import AskStrategy, ChatMessage, Prompt, PromptStyle, RunSpec, SlotSpan, Strategy

SLOTS: dict[Strategy, tuple[str, ...]] = {
    "react": ("tools", "tool_names", "input", "agent_scratchpad"),
    "first_step": ("tools", "tool_names", "input", "agent_scratchpad"),
    "plain": ("context", "input"),
    "solve": ("input",),
}


class Step(NamedTuple):
    """One entry of the scratchpad."""

    reply: str
    observation: str
    searches: int  # so far, this step's included


@dataclass(frozen=True)
class FilledPrompt:
    messages: list[ChatMessage]
    slots: list[SlotSpan]
    grammar: str | None


@cache
def read_prompt_file(name: str, language: Language) -> dict[str, Any]:
    path = ASSETS / language / "prompts" / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


@cache
def load_prompt(strategy: AskStrategy, style: PromptStyle, language: Language) -> Prompt:
    names = ["plain"] if strategy == "plain" else [f"react_{style}", "corrections"]
    fields = {key: part for name in names for key, part in read_prompt_file(name, language).items()}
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
    parts = listed_parts(next((step.reply for step in scratchpad if step.searches), ""))
    before, now = [0, 0, *(step.searches for step in scratchpad)][-2:]
    grammar = reply_grammar(spec, parts, now, corrected=now == before) if spec.grammar else None
    filled = FilledPrompt([], [], grammar)
    for template in spec.prompt.messages:
        if template.role != "scratchpad":
            _append(filled, template, values)
            continue
        searches = 0
        for step in scratchpad:
            result = f"Observation: {step.observation}"
            if step.searches > searches:  # A correction says what to do next by itself.
                searches = step.searches
                result += reminder(spec, parts, searches)
            turns = (("assistant", step.reply), ("user", result))
            for role, turn in turns:
                as_turn = template.model_copy(update={"role": role})
                _append(filled, as_turn, values | {"agent_scratchpad": turn})
    return filled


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
