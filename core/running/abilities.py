"""Finds out what a model can do with a few small requests, along the path that a run takes."""

from typing import Literal, NamedTuple

from core.base.messages import Progress, message
from core.models.limits import known_limits, remember
from core.models.settings import Settings
from core.running import runner
from core.running.first_steps import ENDPOINT_STEP_TOKENS, first_step_spec, with_probabilities
from core.running.specs import new_spec, solve_spec
from core.runs.run import Run
from core.runs.spec import INPUT_LABEL, ChatMessage, Prompt, RunSpec

QUESTION = "Use a tool to find out where order A1002 is."
OPEN_QUESTION = "Invent a sentence of twelve words about an imaginary animal."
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
    has: dict[Ability, bool | None]  # None: nothing was refused, but no effect was seen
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
    from core.tools.lookup import shipped_tool

    assert settings.endpoint
    tools = [shipped_tool(name, "en") for name in ("order_status", "calculator")]
    in_text = with_probabilities(first_step_spec(QUESTION, settings, tools))
    in_text = in_text.changed(stop=(*in_text.stop, INPUT_LABEL))  # Every good reply comes to it.
    calling = new_spec(QUESTION, settings, strategy="tool-calling", tools=tools, embeddings=False)
    calling = calling.changed(first_step_only=True, max_tokens=ENDPOINT_STEP_TOKENS)
    step, call = (_run(spec, settings, progress) for spec in (in_text, calling))
    is_fixed = "temperature" in known_limits(settings.endpoint, settings.model).refused
    inventions = [] if is_fixed else _cold_cold_and_warm(settings, progress)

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
        has["temperature"] = "temperature" not in limits.refused and _only_warmth_changed(
            inventions
        )
        has["logprobs"] = None if step.problem else has_logprobs
        has["no_reasoning"] = not limits.always_reasons and _counts_only_what_it_shows(
            [step, *inventions]
        )
    if any(event.kind == "action" for event in call.events):
        has["tools"] = True
    elif "tools" in limits.refused:
        has["tools"] = False
    has["context"] = context >= NEEDED_CONTEXT if context else None
    return Abilities(has, context, limits.ceilings.get("temperature"))


def _run(spec: RunSpec, settings: Settings, progress: Progress) -> Run:
    return runner.finish_or_stop(runner.start(spec, settings), progress, message("doing.testing"))


def _cold_cold_and_warm(settings: Settings, progress: Progress) -> list[Run]:
    prompt = Prompt(style="standard", messages=(ChatMessage(role="user", text="{input}"),))
    spec = solve_spec(OPEN_QUESTION, "en", prompt, settings).changed(
        max_tokens=ENDPOINT_STEP_TOKENS
    )
    return [_run(spec.changed(temperature=warmth), settings, progress) for warmth in (0, 0, 1)]


def _only_warmth_changed(runs: list[Run]) -> Literal[True] | None:
    """A server may take a temperature and ignore it."""
    replies = [run.calls[-1].reply if run.calls and not run.problem else "" for run in runs]
    return (all(replies) and replies[0] == replies[1] != replies[2]) or None


def _counts_only_what_it_shows(runs: list[Run]) -> Literal[True] | None:
    """Hidden reasoning is counted with the reply, whose own tokens are about four letters each."""
    calls = [call for run in runs for call in run.calls if call.finish_reason]
    return all(0 < (call.output_tokens or 0) <= len(call.reply) / 2 + 5 for call in calls) or None
