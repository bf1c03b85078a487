"""Finds out what a model can do with three small requests, along the path that a run takes."""

from typing import Literal, NamedTuple

from core.base.messages import Progress, message
from core.models.limits import known_limits, remember
from core.models.settings import Settings
from core.running import runner
from core.running.first_steps import ENDPOINT_STEP_TOKENS, first_step_spec, with_probabilities
from core.running.specs import new_spec
from core.runs.spec import INPUT_LABEL
from core.tools.lookup import shipped_tool

QUESTION = "Use a tool to find out where order A1002 is."
NEEDED_CONTEXT = 8192  # tokens, for an agent's run over two reports

Ability = Literal["stop", "temperature", "logprobs", "tools", "no_reasoning", "context"]
# The lessons that are limited without each.
NEEDED_BY: dict[Ability, tuple[str, ...]] = {
    "stop": ("break_it",),
    "temperature": ("temperature",),
    "logprobs": ("descriptions", "temperature"),
    "tools": ("tool_calling", "many_tools"),
    "no_reasoning": ("cot",),
    "context": ("plain", "documents"),
}


class Abilities(NamedTuple):
    has: dict[Ability, bool | None]  # None: the test could not tell
    context: int | None = None  # tokens
    highest_temperature: float | None = None

    @property
    def limited_lessons(self) -> list[str]:
        lacking = [ability for ability, has in self.has.items() if has is False]
        if self.highest_temperature:
            lacking.append("temperature")
        return list(dict.fromkeys(page for ability in lacking for page in NEEDED_BY[ability]))


def find_abilities(settings: Settings, progress: Progress) -> Abilities:
    """For a model at a server. What is learnt is remembered, so that a page can warn of it."""
    from core.models.listing import context_size

    assert settings.endpoint
    tools = [shipped_tool(name, "en") for name in ("order_status", "calculator")]
    in_text = with_probabilities(first_step_spec(QUESTION, settings, tools))
    in_text = in_text.changed(stop=(*in_text.stop, INPUT_LABEL))  # Every good reply comes to it.
    calling = new_spec(QUESTION, settings, strategy="tool-calling", tools=tools, embeddings=False)
    calling = calling.changed(first_step_only=True, max_tokens=ENDPOINT_STEP_TOKENS)
    step, call = (
        runner.finish_or_stop(runner.start(spec, settings), progress, message("doing.testing"))
        for spec in (in_text, calling)
    )

    limits = known_limits(settings.endpoint, settings.model)
    replies = [each for each in step.calls if each.finish_reason]
    has_logprobs = any(reply.tokens for reply in replies)
    if not (has_logprobs or step.problem):  # Some servers take the option and ignore it.
        limits.refused.add("logprobs")
        remember(limits, settings.endpoint, settings.model)
    context = context_size(settings.endpoint, settings.model)
    has: dict[Ability, bool | None] = dict.fromkeys(NEEDED_BY)
    if replies:
        has["stop"] = "stop" not in limits.refused and INPUT_LABEL not in replies[0].reply
        has["temperature"] = "temperature" not in limits.refused
        has["logprobs"] = None if step.problem else has_logprobs
        has["no_reasoning"] = not limits.always_reasons
    if any(event.kind == "action" for event in call.events):
        has["tools"] = True
    elif "tools" in limits.refused:
        has["tools"] = False
    has["context"] = context >= NEEDED_CONTEXT if context else None
    return Abilities(has, context, limits.ceilings.get("temperature"))
