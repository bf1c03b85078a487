"""The critic's reply, read as scores."""

from typing import Annotated

from pydantic import BeforeValidator, Field, StrictBool, ValidationError

from core.runs.events import Record

PASS_MARK = 4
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
