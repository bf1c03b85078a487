"""Finds the number that a reply gives as its answer, however the model wrote it."""

import re
from fractions import Fraction
from functools import lru_cache

from core.experiments.graders.numerals import numbers_in, plain

ANSWER_MARK = re.compile(r"answer\W{0,9}(?:is|:|=)|\\boxed|####|답\W{0,9}[은:]", re.IGNORECASE)
AS_THE_ANSWER = re.compile(
    r"(?<![\d,./])(\d[\d,./]{0,30})(?: \w+)? (?:as|is) the (?:final )?answer"
)
SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n")
# What follows these is the reason for an answer, or what the answer is not.
ASIDE = re.compile(r"\b(?:because|since|not|rather than|instead of)\b|왜냐하면|, as\b", re.I)
BRACKETS = re.compile(r"\([^()]{0,200}\)")
CONCLUSION = re.compile(r",\s|;|:\s|\b(?:so|leaving|which)\b|므로|어서|니까|면\s")
THEREFORE = re.compile(r"So\b|Therefore|Thus|따라서|그러므로")  # It may overturn an early answer.
EITHER = re.compile(r"\d\S{0,9}(?: \w+)?,? (?:or|또는|혹은|아니면) \D{0,9}\d")
# "33", "33 pupils" or "33개입니다", and then the working. Not the "1." that begins a list.
OPENS_WITH_IT = re.compile(
    r"(?!1\.\s)\W{0,3}(\d[\d,./]{0,30})[^\d\s=:]{0,9}(?: [^\d\s=]{1,20})?"
    r"(?:[.!]\s|\n|\s[-\u2013\u2014]\s(?=[^\d])|\s\()"
)


@lru_cache(maxsize=1024)  # A page grades the same replies at each click.
def read_answer(reply: str, problem: str = "") -> Fraction | None:
    """None if the reply gives no number, or leaves open which of several is its answer."""
    found = answers_in(reply, problem)
    return found[0] if len(found) == 1 else None


def answers_in(reply: str, problem: str = "") -> list[Fraction]:
    """What follows the last "the answer is"; else a number that opens the reply, or ends it."""
    reply, given = plain(reply), set(numbers_in(problem))
    reply = AS_THE_ANSWER.sub(r"\nThe answer is \1.\n", reply)
    for mark in reversed(list(ANSWER_MARK.finditer(reply))[-20:]):
        sentence = SENTENCE_END.split(reply[mark.end() :].lstrip(" :\n"), maxsplit=1)[0]
        if found := _stated(sentence):
            stated = found if EITHER.search(sentence) else found[:1]
            last = SENTENCE_END.split(reply[mark.end() :])[-1]
            later = _closing(last, given) if THEREFORE.match(last) else []
            return stated if not later or stated[0] in numbers_in(last) else stated + later
    closing = _closing(reply, given)
    opening = OPENS_WITH_IT.match(reply)
    if not opening or (first := numbers_in(opening[0])[0]) in given:
        return closing
    # If the working never comes to that number, the reply disagrees with itself.
    is_worked_out = first in numbers_in(reply[opening.end() :]) or "=" not in reply
    return [first] if is_worked_out else list(dict.fromkeys([first, *closing]))


def _closing(reply: str, given: set[Fraction]) -> list[Fraction]:
    """It passes over what only repeats the problem: "she needs 94 to average 84" gives 94."""
    sentences = SENTENCE_END.split(reply)
    repeated: list[Fraction] = []
    for sentence in reversed([s for s in sentences if re.search(r"\d", s)] or sentences):
        found = _stated(sentence)
        new = found if len(found) == 1 else [number for number in found if number not in given]
        if len(new) > 1 and not EITHER.search(sentence):
            last = [n for n in _stated(CONCLUSION.split(sentence)[-1]) if n in new]
            return last or new
        if new:
            return new
        repeated = repeated or found
    return repeated


def _stated(sentence: str) -> list[Fraction]:
    """Its numbers, without the working: "3 + 6 = 9 apples, not 27" states 9."""
    for part in (ASIDE.split(BRACKETS.sub(" ", sentence))[0], sentence):
        result = re.split("[=≈]", part)[-1]
        if found := numbers_in(result):
            return list(dict.fromkeys(found))
    return []


def written(number: Fraction) -> str:
    return str(number) if number.denominator == 1 else f"{float(number):.10g}"
