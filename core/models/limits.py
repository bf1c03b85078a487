"""What a model will not take, and how a request is adapted to it.

It begins as the provider's docs say and grows with each refusal. It is kept in the data folder, so
that a refusal is met once and not on every run.
"""

import hashlib
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from core.base.messages import Message, message
from core.base.paths import home, write_whole
from core.models.providers import provider_at
from core.models.settings import Endpoint
from core.runs.spec import FirstStepSpec, RunSpec

KEPT_SECONDS = 30 * 24 * 3600  # Providers change.
# These reason unless they are told not to. Any other that does is known by its first reply.
REASONERS = re.compile(
    r"gpt-5(?!\.[1-4]\b)|gpt-[6-9]|\bo\d\b|gemini-(?:2\.5|[3-9])|gpt-oss|qwen-?3|deepseek-r1", re.I
)
# These take a temperature and ignore it, so no refusal would ever tell us.
FIXED_TEMPERATURE = re.compile(r"gemini-(?:3\.5-flash-lite|3\.[6-9]|[4-9]|flash.*latest)", re.I)
NEXT_EFFORT = {"none": "minimal", "minimal": "low"}
FEWEST_TOP_LOGPROBS = 5  # Every server that gives any gives this many.
# How refusals are worded.
OF_REASONING = re.compile(r"reason|think", re.I)
OF_THE_VALUE = re.compile(r"none|minimal|value|one of|level|budget|mandatory|disabled", re.I)
OF_A_RANGE = re.compile(r"less than|greater than|at most|between|range|maximum|exceed|<=", re.I)
OF_THE_NAME = re.compile(r"support|unknown|unrecognized|not permitted", re.I)

Options = dict[str, Any]


class Limits(BaseModel):
    format: Literal[1] = 1
    refused: set[str] = set()  # options, and "tools"
    ceilings: dict[str, float] = {}
    reasons: bool = False  # unless it is asked not to
    always_reasons: bool = False
    least_effort: str = "none"
    signs_calls: bool = False  # It takes no tool call in the history without a signature.

    def adapt(self, wanted: Mapping[str, Any], *, must_cap: bool = False) -> Options:
        """The nearest options that the model takes."""
        options = {name: value for name, value in wanted.items() if value is not None}
        if self.reasons or "reasoning_effort" in options:
            options["reasoning_effort"] = self.least_effort
        if "max_tokens" in options and "max_tokens" in self.refused:
            options["max_completion_tokens"] = options["max_tokens"]  # OpenAI's newer name
        for name in options.keys() & self.ceilings.keys():
            options[name] = type(options[name])(min(options[name], self.ceilings[name]))
        dropped = self.refused - ({"max_completion_tokens"} if must_cap else set())
        return {name: value for name, value in options.items() if name not in dropped}

    def shortfalls(self, wanted: Mapping[str, Any]) -> list[Message]:
        """What a learner would miss, in a request that wants these options."""
        asked = {name: value for name, value in wanted.items() if value is not None}
        missed = [
            message(f"notice.refused_{name}")
            for name in ("stop", "temperature", "logprobs", "stream_options", "tools")
            if name in asked and name in self.refused
        ]
        if "max_tokens" in asked and "max_completion_tokens" in self.refused:
            missed.append(message("notice.refused_max_tokens"))
        for name in ("temperature", "top_logprobs"):
            if asked.get(name, 0) > (most := self.ceilings.get(name, float("inf"))):
                missed.append(message(f"notice.capped_{name}", most=f"{most:g}"))
        return missed

    def learn(self, said: str, sent: Options) -> None:
        """Take in a server's refusal of a request that had these options."""
        if "thought_signature" in said:
            self.signs_calls = True
            return
        name = _first_named(said, sent)
        if name == "logprobs" and OF_A_RANGE.search(said):
            name = "top_logprobs"
        may_ask = "reasoning_effort" not in {*sent, *self.refused}
        if may_ask and OF_REASONING.search(said):
            self.reasons = True  # What it refuses, it may refuse only while it reasons.
        elif name == "reasoning_effort" and OF_THE_VALUE.search(said) and sent[name] in NEXT_EFFORT:
            self.reasons, self.least_effort = True, NEXT_EFFORT[sent[name]]
        elif name and (ceiling := _ceiling(said, name, sent[name])):
            self.ceilings[name] = ceiling
        elif name:
            self.refused.add("logprobs" if name == "top_logprobs" else name)


def wanted_by(spec: RunSpec) -> Options:
    """The options of a run's requests, before any is adapted."""
    # Hidden reasoning is a chain of thought where the lesson wants none, and it uses up the few
    # tokens of a first step.
    no_reasoning = spec.strategy in ("solve", "first_step") and spec.model.provider != "builtin"
    wanted: Options = {
        "temperature": spec.temperature,
        "stop": list(spec.stop) or None,
        "max_tokens": spec.max_tokens,
        "stream_options": {"include_usage": True},
        "reasoning_effort": "none" if no_reasoning else None,
    }
    if isinstance(spec, FirstStepSpec) and (probe := spec.probe):
        wanted |= {"logprobs": True, "top_logprobs": probe.top_logprobs}
        wanted["max_tokens"] = probe.max_tokens
    return wanted


def foreseen_shortfalls(spec: RunSpec, limits: Limits) -> list[Message]:
    """What a run will not be able to show, as far as is known before it."""
    wanted = wanted_by(spec)
    if spec.strategy == "tool-calling" and spec.prompt.style != "small":
        wanted["tools"] = True
    spoilt = limits.always_reasons and spec.strategy == "solve"
    return limits.shortfalls(wanted) + ([message("notice.reasons_anyway")] if spoilt else [])


def documented_limits(endpoint: Endpoint, model: str) -> Limits:
    limits = Limits(reasons=bool(REASONERS.search(model)))
    if provider := provider_at(endpoint.url):
        limits.refused, limits.ceilings = set(provider.refuses), dict(provider.ceilings)
    if FIXED_TEMPERATURE.search(model):
        limits.refused.add("temperature")
    return limits


def known_limits(endpoint: Endpoint, model: str) -> Limits:
    file = _file(endpoint, model)
    with suppress(OSError, ValueError):  # Whatever is lost, the next refusal teaches again.
        if time.time() - file.stat().st_mtime < KEPT_SECONDS:
            return Limits.model_validate_json(file.read_bytes())
    return documented_limits(endpoint, model)


def remember(limits: Limits, endpoint: Endpoint, model: str) -> None:
    file = _file(endpoint, model)
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file, limits.model_dump_json().encode())


def forget(endpoint: Endpoint, model: str) -> None:
    with suppress(OSError):
        _file(endpoint, model).unlink()


def _file(endpoint: Endpoint, model: str) -> Path:
    name = hashlib.sha256(f"{endpoint.url} {model}".encode(errors="replace")).hexdigest()
    return home() / "model-limits" / f"{name[:32]}.json"


def _first_named(said: str, sent: Options) -> str | None:
    """A refusal may go on to name the option that it would prefer."""
    places = {}
    for name in sent:
        spelling = OF_REASONING.pattern if name == "reasoning_effort" else rf"\b{name}(?![a-z])"
        if found := re.search(spelling, said, re.I):
            places[name] = found.start()
    return min(places, key=places.__getitem__, default=None)


def _ceiling(said: str, name: str, sent: object) -> float | None:
    """The largest number in the refusal that is below the one sent."""
    if not isinstance(sent, int | float):
        return None
    if OF_A_RANGE.search(said):
        numbers = map(float, re.findall(r"(?<![\w-])\d+(?:\.\d+)?", said))
        return max((number for number in numbers if number < sent), default=None)
    if name == "top_logprobs" and sent > FEWEST_TOP_LOGPROBS and not OF_THE_NAME.search(said):
        return FEWEST_TOP_LOGPROBS
    return None
