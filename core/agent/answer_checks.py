"""Two checks of an answer: the reading of a critic's verdict, and a plain one with no model."""

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import BeforeValidator, Field, StrictBool, ValidationError

from core.course.questions import NUMBER, mentions, numbers_in
from core.runs.events import Record

PASS_MARK = 4
NAME = re.compile(
    r"(?<![A-Za-z0-9])[A-Z][A-Za-z0-9]+(?:-[A-Za-z0-9]+)*"
    # Korean has no capitals. A name is known only by the title after it, or as a team's.
    r"|(?<![가-힣])(?:[가-힣]{3}(?= ?(?:씨|님|팀장|부장|과장|대리))|[가-힣]{2,4}팀(?!장))"
)
# A capital that opens a sentence marks no name, unless another capital or a digit follows.
OPENING_WORD = re.compile(r"(?:^|(?<=[.!?:] ))[-*\s]*[A-Z][a-z]*\b(?!-| [A-Z])", re.MULTILINE)
SMALL_WORDS = re.compile(r"\b(?:The|An?|In|On|At|For|As|If|Both|Our|Your)\b")
LIST_MARK = re.compile(r"^\s*\d+[.)] ", re.MULTILINE)

# Pydantic would read `true` as a score of 1.
Score = Annotated[
    float, BeforeValidator(lambda v: None if isinstance(v, bool) else v), Field(ge=1, le=5)
]


class Judgement(Record):
    faithfulness: Score
    completeness: Score
    hallucination: StrictBool
    feedback: str = ""

    @property
    def passes(self) -> bool:
        return min(self.faithfulness, self.completeness) >= PASS_MARK and not self.hallucination


def read_verdict(reply: str) -> Judgement | None:
    """None if it cannot be read, which is never a pass."""
    reply = reply.rpartition("</think>")[2]
    try:
        return Judgement.model_validate_json(reply[reply.find("{") : reply.rfind("}") + 1])
    except ValidationError:
        return None


def unsupported(answer: str, known: Iterable[str]) -> list[str]:
    """The answer's numbers and names that stand in none of the `known` texts."""
    evidence, answer = "\n".join(known), LIST_MARK.sub("", answer)
    numbers = [n for n in NUMBER.findall(answer) if not numbers_in(n) <= numbers_in(evidence)]
    names = NAME.findall(SMALL_WORDS.sub("", OPENING_WORD.sub(" ", answer)))
    return list(dict.fromkeys(numbers + [n for n in names if not mentions(evidence, [n])]))
