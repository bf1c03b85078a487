"""From log-probabilities to the chance of each tool, and of a slip at any temperature."""

from collections import defaultdict
from collections.abc import Sequence
from math import exp, log, prod
from typing import Any

from core.runs.run import Run, Token
from core.runs.spec import FirstStepSpec

TOP = 20  # the most that OpenAI gives
FLOOR = -100.0  # for "impossible", which servers write in various ways
BUCKETS_PER_NAT = 4
SLIP = 0.001  # To pick a token that the model gave less than this is a slip.


def keep_token(sent: dict[str, Any]) -> Token:
    """One entry of a reply's `logprobs.content`. Past the top, a histogram is enough."""
    pairs = ((each["token"], _bounded(each["logprob"])) for each in sent.get("top_logprobs") or ())
    ranked = sorted(pairs, key=lambda pair: -pair[1])
    buckets = defaultdict(list)
    for _, logprob in ranked[TOP:]:
        buckets[round(logprob * BUCKETS_PER_NAT)].append(logprob)
    return Token(
        text=sent["token"],
        top=tuple(ranked[:TOP]) or ((sent["token"], _bounded(sent["logprob"])),),
        rest=tuple((round(sum(same) / len(same), 3), len(same)) for same in buckets.values()),
    )


def tool_chances(tokens: Sequence[Token], names: Sequence[str]) -> dict[tuple[str, ...], float]:
    """Follow the reply until only one name fits: `tool1` and `tool2` share their first token.

    A token that the model did not write is not followed, so it may leave several names together.
    """
    chances: dict[tuple[str, ...], float] = defaultdict(float)
    so_far, reach = "", 1.0
    for token in _from_first_name(tokens, names):
        undecided, written = len(_fitting(so_far + token.text, names)) > 1, 0.0
        for text, logprob in token.top:
            if undecided and text == token.text:
                written += exp(logprob)
            elif fitting := _fitting(so_far + text, names):
                chances[fitting] += reach * exp(logprob)
        so_far, reach = so_far + token.text, reach * written
        if not undecided:
            return dict(chances)
    if so_far:  # The reply ended on a whole name that another name only continues.
        whole = tuple(name for name in names if name == so_far.strip())
        chances[whole or _fitting(so_far, names)] += reach
    return dict(chances)


def chance_of_tool(run: Run, name: str) -> float | None:
    """None if the server gave no log-probabilities for a tool's name."""
    probe = run.spec.probe if isinstance(run.spec, FirstStepSpec) else None
    stem = ""
    if probe and probe.message and probe.message.role == "assistant":
        stem = probe.message.text.rpartition(" ")[2]  # The model wrote only the rest of the name.
    names = [tool.name.removeprefix(stem) for tool in run.spec.tools]
    chances = tool_chances(run.calls[-1].tokens if run.calls else (), names)
    return chances.get((name.removeprefix(stem),), 0) if chances else None


def weight(logprob: float, best: float, temperature: float) -> float:
    """A token's chance is its weight over the sum of all weights."""
    if temperature == 0:
        return 1 if logprob == best else 0  # The favourite always wins.
    # Dividing by more than 1 shrinks the favourite's lead.
    return exp((logprob - best) / temperature)


def chance_of_slip(token: Token, temperature: float) -> float:
    """Above 1 it is a lower bound: the tokens that the server left out would add to it."""
    best = token.top[0][1]
    counted = [*((logprob, 1) for _, logprob in token.top), *(token.rest or _least_tail(token))]
    weights = [(logprob, count * weight(logprob, best, temperature)) for logprob, count in counted]
    slips = sum(share for logprob, share in weights if logprob < min(log(SLIP), best))
    return slips / sum(share for _, share in weights)


def chance_of_any(chances: Sequence[float]) -> float:
    return 1 - prod(1 - chance for chance in chances)


def _least_tail(token: Token) -> list[tuple[float, float]]:
    """With only the top known: as few other tokens as can hold the probability that is missing."""
    missing = 1 - sum(exp(logprob) for _, logprob in token.top)
    if missing <= 0:
        return []
    each = min(token.top[-1][1], log(missing))
    return [(each, missing / exp(each))]


def _from_first_name(tokens: Sequence[Token], names: Sequence[str]) -> Sequence[Token]:
    starts = (at for at, token in enumerate(tokens) if _fitting(token.text, names))
    return tokens[next(starts, len(tokens)) :]


def _fitting(written: str, names: Sequence[str]) -> tuple[str, ...]:
    """The names that the text begins, or else the longest name that it begins with."""
    written = written.lstrip(" `*[\"'")
    begun = tuple(name for name in names if written and name.startswith(written))
    passed = sorted((name for name in names if written.startswith(name)), key=len)
    return begun or tuple(passed[-1:])


def _bounded(logprob: float | None) -> float:
    return FLOOR if logprob is None else round(min(max(logprob, FLOOR), 0), 5)
