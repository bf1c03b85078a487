"""Prompt templates and their slots. The templates are data, in assets/<language>/prompts/."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from string import Formatter
from typing import Any, NamedTuple

from core.base.messages import BadInputError
from core.base.paths import ASSETS
from core.base.texts import Language
from core.runs.run import ModelCall, SlotSpan
from core.runs.spec import AskStrategy, ChatMessage, Prompt, PromptStyle, RunSpec, Strategy

SLOTS: dict[Strategy, tuple[str, ...]] = {
    "react": ("tools", "tool_names", "input", "agent_scratchpad"),
    "first_step": ("tools", "tool_names", "input", "agent_scratchpad"),
    "plain": ("context", "input"),
    "solve": ("input",),
    "tool-calling": (),  # The conversation is sent as messages, and the tools beside it.
    "judge": ("context", "input"),
}


class Step(NamedTuple):
    """One entry of the scratchpad."""

    reply: str
    observation: str
    mistake: str | None = None  # With one, no tool ran, and the Observation is a correction.


@dataclass(frozen=True)
class FilledPrompt:
    messages: list[ChatMessage]
    slots: list[SlotSpan]
    grammar: str | None = None

    def unsent(self, reply: str = "") -> ModelCall:
        """For a step that no model writes: what one would have seen."""
        messages = [{"role": turn.role, "content": turn.text} for turn in self.messages]
        return ModelCall(
            step=1,
            sent=False,
            request={"messages": messages},
            slots=tuple(self.slots),
            reply=reply,
            finish_reason="scripted" if reply else None,
        )


@cache
def read_prompt_file(name: str, language: Language) -> dict[str, Any]:
    path = ASSETS / language / "prompts" / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


@cache
def load_prompt(strategy: AskStrategy, style: PromptStyle, language: Language) -> Prompt:
    names = {
        "plain": ["plain"],
        "react": [f"react_{style}", "corrections"],
        "tool-calling": [f"calls_{style}", "call_corrections"],
    }[strategy]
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
            f" {step.reply.removeprefix('Thought: ')}\nObservation: {step.observation}\n"
            + spec.prompt.cue
            for step in scratchpad
        ),
        "context": context,
    }
    check_slots(spec)
    filled = FilledPrompt([], [])
    for template in spec.prompt.messages:
        if template.role != "scratchpad":
            _append(filled, template, values)
            continue
        for step in scratchpad:
            turns = (("assistant", step.reply), ("user", f"Observation: {step.observation}"))
            for role, turn in turns:
                as_turn = template.changed(role=role)
                _append(filled, as_turn, values | {"agent_scratchpad": turn})
    return filled


def after_thought(prompt: FilledPrompt, thought: str, language: Language) -> FilledPrompt:
    """Ask for the rest of a step whose Thought is given. Few servers can continue a reply."""
    *earlier, last = prompt.messages
    request = read_prompt_file("fork", language)["after_thought"].format(thought=thought)
    messages = [*earlier, last.changed(text=f"{last.text}\n\n{request}")]
    return FilledPrompt(messages, prompt.slots, prompt.grammar)


def critic_prompt(spec: RunSpec, observations: str, answer: str) -> FilledPrompt:
    assert spec.critic
    values = {"context": observations or "-", "input": spec.question, "answer": answer}
    filled = FilledPrompt([], [])
    for template in spec.critic.messages:
        _append(filled, template, values)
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


def check_slots(spec: RunSpec) -> None:
    try:
        fields = [field for turn in spec.prompt.messages for field in Formatter().parse(turn.text)]
    except ValueError:
        raise BadInputError("lone_brace") from None
    found, wanted = {slot for _, slot, _, _ in fields if slot is not None}, SLOTS[spec.strategy]
    if missing := [slot for slot in wanted if slot not in found]:
        raise BadInputError(f"lacks_{missing[0]}")
    if unknown := sorted(found - set(wanted)):
        raise BadInputError("slot_unknown", slots=", ".join(f"{{{slot}}}" for slot in unknown))
