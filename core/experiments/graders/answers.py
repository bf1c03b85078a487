"""Grades a run's Final Answer against a question's facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from core.base.texts import Language
from core.course.questions import Fact, Question
from core.experiments.design import Experiment, Outcome, Verdict
from core.experiments.graders.facts import Fate, judge_fact
from core.experiments.graders.refusals import DECLINED, Stance, stance
from core.runs.run import Run

# "found" is a fact that a search gave, and that the answer, if there is one yet, says rightly.
Standing = Literal["found", "missing", "left_out", "unsourced", "misplaced", "unsure"]
BY_STANCE: dict[Stance, Outcome] = {"declined": "right", "claimed": "wrong", "unsure": "ungraded"}


@dataclass(frozen=True)
class Answers(Experiment):
    """An experiment whose runs are judged by the facts in their answers."""

    def wanted(self, question: str) -> str:
        if count := len(self.question(question).asked_facts):
            return f"{count} of {count}"
        return "" if self.question(question).sources else DECLINED

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        return grade_answer(runs[0], self.question(question))


def grade_answer(run: Run, question: Question) -> Verdict:
    if run.answer is None:
        return unanswered(run)
    return grade_reply(run.answer, question, run.spec.language)


def unanswered(run: Run) -> Verdict:
    """A run that the critic or a limit ended has no answer, but its format was not broken."""
    if run.ending == "format_limit":
        return Verdict("broken")
    return Verdict("wrong", "rejected" if run.ending == "insufficient_evidence" else "no_answer")


def grade_reply(reply: str, question: Question, language: Language) -> Verdict:
    """Right is every asked fact; or, where the sources have none, a reply that says so."""
    if question.asked_facts:
        return by_fates(fates(reply, question, language))
    if question.sources:  # It has an answer, but the course does not say which.
        return Verdict("ungraded")
    read = stance(reply, question.text[language])
    return Verdict(BY_STANCE[read], "" if read == "unsure" else read)


def fates(reply: str, question: Question, language: Language) -> list[Fate]:
    return [judge_fact(fact, question, reply, language) for fact in question.asked_facts]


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
    if not (run.answer and shown >= len(run.events) and fact in question.asked_facts):
        return "found" if found else "missing"
    fate = judge_fact(fact, question, run.answer, language)
    if fate == "given":
        return "found" if found else "unsourced"
    if fate == "missing":
        return "left_out" if found else "missing"
    return fate
