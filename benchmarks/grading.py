"""How often each grader agrees with labels that a model made by reading real replies.

    python -m benchmarks.grading [--misses]

A reply is in the tuning half if the first byte of its SHA-256 is even, and held out if it is odd.
A label is the number that the reply gives ("" if none); for each asked fact, whether the reply says
it of the right subject; or whether the reply declines. The questions are stored beside the replies,
as they were asked, so that a change to the course or its recordings moves no figure.
"""

import hashlib
import json
import sys
from collections import Counter
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from core.course.questions import Question
from core.experiments.graders.answers import by_fates
from core.experiments.graders.facts import judge_fact
from core.experiments.graders.numbers import answers_in
from core.experiments.graders.refusals import stance

LABELS = Path(__file__).parent / "data" / "grading" / "replies.jsonl"
Row = dict[str, Any]


def half_of(reply: str) -> str:
    return "held out" if hashlib.sha256(reply.encode()).digest()[0] % 2 else "tuning"


def labelled() -> list[Row]:
    return [json.loads(line) for line in LABELS.read_text(encoding="utf-8").splitlines()]


@cache
def as_asked() -> dict[str, Question]:
    lines = LABELS.with_name("questions.jsonl").read_text(encoding="utf-8").splitlines()
    return {question.id: question for question in map(Question.model_validate_json, lines)}


def agrees(row: Row) -> bool | None:
    """None where the grader gives no verdict."""
    reply, question, language = row["reply"], as_asked()[row["question"]], row["language"]
    if row["grader"] == "number":
        found = answers_in(reply, question.text[language])
        wanted = [Fraction(row["label"])] if row["label"] else []
        return None if len(found) > 1 else found == wanted
    if row["grader"] == "refusal":
        read = stance(reply, question.text[language])
        return None if read == "unsure" else bool(read == row["label"])
    asked = question.fact[-len(row["label"]) :]  # A two-hop question asks only for its last.
    each = [judge_fact(fact, question, reply, language) for fact in asked]
    if by_fates(each).outcome == "ungraded":
        return None
    pairs = zip(each, row["label"], strict=True)
    return all(fate == "unsure" or (fate == "given") == label for fate, label in pairs)


def main() -> None:
    counts: dict[tuple[str, str], Counter[bool | None]] = {}
    for row in labelled():
        half, result = half_of(row["reply"]), agrees(row)
        counts.setdefault((half, row["grader"]), Counter())[result] += 1
        if not result and "--misses" in sys.argv:
            print(half, "ungraded" if result is None else "differs", row, end="\n\n")
    for (half, grader), count in sorted(counts.items()):
        graded = count[True] + count[False]
        print(
            f"{half:9}{grader:8} agrees on {count[True]} of {graded} ({count[True] / graded:.1%}),"
            f" {count[None]} of {count.total()} ungraded ({count[None] / count.total():.1%})"
        )


if __name__ == "__main__":
    main()
