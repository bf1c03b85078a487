"""From log-probabilities to the chance of each tool, and of each token at any temperature."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from math import exp, log
from typing import Any, NamedTuple

from core.runs.run import Token

TOP = 20  # the most that OpenAI gives
FLOOR = -100.0  # for "impossible", which servers write in various ways
BUCKETS_PER_NAT = 4


class Bars(NamedTuple):
    tokens: list[tuple[str, float]]
    rest: float  # all other tokens together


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


def choosing_token(tokens: Sequence[Token], names: Sequence[str]) -> Token | None:
    """The first token at which the names differ."""
    so_far = ""
    for token in _from_first_name(tokens, names):
        so_far += token.text
        if len(_fitting(so_far, names)) <= 1:
            return token
    return None


def weight(logprob: float, best: float, temperature: float) -> float:
    """A token's chance is its weight over the sum of all weights."""
    if temperature == 0:
        return 1 if logprob == best else 0  # The favourite always wins.
    # Dividing by more than 1 shrinks the favourite's lead.
    return exp((logprob - best) / temperature)


def bars_at(token: Token, temperature: float, shown: int) -> Bars:
    best, others = token.top[0][1], token.rest or _least_tail(token)
    top = [(text, weight(logprob, best, temperature)) for text, logprob in token.top]
    tail = sum(count * weight(logprob, best, temperature) for logprob, count in others)
    total = tail + sum(share for _, share in top)
    rest = tail + sum(share for _, share in top[shown:])
    return Bars([(text, share / total) for text, share in top[:shown]], rest / total)


def tool_chances_at(
    tokens: Sequence[Token], names: Sequence[str], temperature: float
) -> dict[str, float]:
    """At the token that tells the names apart: each name's share, from all tokens that begin it."""
    if not (token := choosing_token(tokens, names)):
        return {}
    before = takewhile(lambda each: each is not token, _from_first_name(tokens, names))
    so_far, chances = "".join(each.text for each in before), dict.fromkeys(names, 0.0)
    for text, share in bars_at(token, temperature, TOP).tokens:
        if len(fitting := _fitting(so_far + text, names)) == 1:
            chances[fitting[0]] += share
    return chances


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
