"""The check of an answer that needs no model: is each number and name in an Observation?"""

import re
from collections.abc import Iterable
from decimal import Decimal

from core.course.questions import NUMBER, mentions, numbers_in

NAME = re.compile(
    r"(?<![A-Za-z0-9])[A-Z][A-Za-z0-9]+(?:-[A-Za-z0-9]+)*"
    # Korean has no capitals. A name is known only by the title after it, or as a team's.
    r"|(?<![가-힣])(?:[가-힣]{3}(?= ?(?:씨|님|팀장|부장|과장|대리))|[가-힣]{2,4}팀(?!장))"
)
# A capital that opens a sentence marks no name, unless another capital or a digit follows.
OPENING_WORD = re.compile(r"(?:^|(?<=[.!?:] ))[-* \t]*[A-Z][a-z]*\b(?!-| [A-Z])", re.MULTILINE)
SMALL_WORDS = re.compile(r"\b(?:The|An?|In|On|At|For|As|If|Both|Our|Your)\b")
LIST_MARK = re.compile(r"^[ \t]*\d+[.)] ", re.MULTILINE)


def unsupported(answer: str, known: Iterable[str]) -> list[str]:
    """The answer's numbers and names that stand in none of the `known` texts."""
    evidence, answer = "\n".join(known), LIST_MARK.sub("", answer)
    unknown_names = [name for name in names_in(answer) if not mentions(evidence, [name])]
    return unsupported_numbers(answer, numbers_in(evidence)) + unknown_names


def names_in(answer: str) -> list[str]:
    return list(dict.fromkeys(NAME.findall(SMALL_WORDS.sub("", OPENING_WORD.sub(" ", answer)))))


def unsupported_numbers(answer: str, known: set[Decimal]) -> list[str]:
    numbers = dict.fromkeys(NUMBER.findall(LIST_MARK.sub("", answer)))
    return [number for number in numbers if not numbers_in(number) <= known]
