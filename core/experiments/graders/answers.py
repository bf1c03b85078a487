"""Grades a run's Final Answer against a question's facts."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from core.base.texts import Language
from core.course.current import course_of
from core.course.folder import Course
from core.course.questions import Fact, Question, questions
from core.experiments.design import Outcome, Verdict
from core.experiments.graders.facts import Fate, judge_fact
from core.experiments.graders.refusals import DECLINED, Stance, stance
from core.runs.run import Run

# "found" is a fact that a search gave, and that the answer, if there is one yet, says rightly.
Standing = Literal["found", "missing", "left_out", "unsourced", "misplaced", "unsure"]
BY_STANCE: dict[Stance, Outcome] = {"declined": "right", "claimed": "wrong", "unsure": "ungraded"}


def grade_answer(run: Run, question: str) -> Verdict:
    if run.answer is None:
        return unanswered(run)
    return grade_reply(run.answer, question, run.spec.language)


def unanswered(run: Run) -> Verdict:
    """A run that the critic or a limit ended has no answer, but its format was not broken."""
    if run.ending == "format_limit":
        return Verdict("broken")
    return Verdict("wrong", "rejected" if run.ending == "insufficient_evidence" else "no_answer")


def grade_reply(reply: str, question: str, language: Language) -> Verdict:
    """Right is every asked fact; or, where the sources have none, a reply that says so."""
    if asked_facts(question):
        return by_fates(fates(reply, question, language))
    if questions()[question].sources:  # It has an answer, but the course does not say which.
        return Verdict("ungraded")
    read = stance(reply, questions()[question].text[language])
    return Verdict(BY_STANCE[read], "" if read == "unsure" else read)


def fates(reply: str, question: str, language: Language) -> list[Fate]:
    return list(_judged_once(reply, question, language, course_of(question)))


@lru_cache(maxsize=1024)
def _judged_once(reply: str, question: str, language: Language, _by: Course) -> tuple[Fate, ...]:
    """A page grades the same answers on every click. An edited course may have other facts."""
    entry = questions()[question]
    return tuple(judge_fact(fact, entry, reply, language) for fact in asked_facts(question))


def by_fates(found: Sequence[Fate]) -> Verdict:
    """One fact that is surely lacking settles it, whatever the doubt about the others."""
    read = f"{found.count('given')} of {len(found)}"
    if "missing" in found or "misplaced" in found:
        return Verdict("wrong", read)
    return Verdict("ungraded" if "unsure" in found else "right", read)


def standing(fact: Fact, question: Question, run: Run, shown: int) -> Standing:
    """Where a fact stands once this many of the run's events are on show."""
    language = run.spec.language
    found = any(fact.is_found_by(event, language) for event in run.events[:shown])
    if not (run.answer and shown >= len(run.events) and fact in asked_facts(question.id)):
        return "found" if found else "missing"
    fate = judge_fact(fact, question, run.answer, language)
    if fate == "given":
        return "found" if found else "unsourced"
    if fate == "missing":
        return "left_out" if found else "missing"
    return fate


def whole_answer(question: str) -> str:
    if count := len(asked_facts(question)):
        return f"{count} of {count}"
    return "" if questions()[question].sources else DECLINED


def asked_facts(question: str) -> tuple[Fact, ...]:
    """A two-hop question's first fact is only the way to the second. An answer may skip it."""
    entry = questions()[question]
    return entry.fact[-1:] if entry.kind == "two_hop" else entry.fact
