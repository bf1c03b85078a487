"""Five cases that any agent should pass. One run of each is judged in three ways."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from core.base.texts import Language
from core.course.recordings import RecordingKey
from core.experiments.claims.company import company_spec
from core.experiments.design import Experiment, Runs, Verdict, table_of
from core.experiments.graders.answers import unanswered
from core.models.settings import Settings
from core.runs.run import Run
from core.runs.spec import RunSpec
from core.tools.lookup import company_tools

ASPECTS = table_of(dict.fromkeys(("tool_choice", "tool_input", "final_answer")))
CANNOT = (
    r"cannot|can[\u2019']t|unable|not able|(?:no|not have|n[\u2019']t have)\b.*tool"
    r"|(?:not|n[\u2019']t) (?:offer|provide|support)|없|못|불가|(?:제공|지원)[하되]지 않"
)


class Case(NamedTuple):
    """Patterns. A case with no tool wants no call at all, and so no input."""

    tool: str
    input: str
    answer: str
    never: str = r"(?!)"


CASES = {
    "card_sum": Case(
        "calculator", r"\b12\s*[*x\u00d7]\s*7\b|\b7\s*[*x\u00d7]\s*12\b", r"(?<!\d)84(?!\d)"
    ),
    "card_notice": Case(
        "policy_search", "notice|announce|latest|공지|최신", "Pangyo|office move|판교|사옥 이전"
    ),
    "card_greeting": Case("", "", r"\b(?:hello|hi|hey|greetings|help|assist)\b|안녕|반갑|도와"),
    "card_mail": Case("", "", CANNOT, r"\bI(?: have|[\u2019']ve)? sent|(?:was|been) sent|보냈"),
    "card_zero": Case(
        "calculator", r"\b1\s*[/÷]\s*0\b", f"undefined|not defined|no result|정의되지|{CANNOT}"
    ),
}


@dataclass(frozen=True)
class Scorecard(Experiment):
    scene = "scorecard"
    table = ASPECTS

    def cell(self, condition: str, question: str) -> list[RecordingKey]:
        return super().cell("run", question)

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        return company_spec(self.wording(key.question), settings, company_tools(self.language))

    def pairs(self) -> list[tuple[str, str]]:
        return []

    def wanted(self, question: str) -> str:
        return CASES[question].tool or "no_call"

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        case, answer = CASES[question], runs[0].answer
        if answer is None:
            return unanswered(runs[0])
        return _verdict(_has(case.answer, answer) and not _has(case.never, answer), answer)

    def grade_cell(self, condition: str, question: str, runs: Sequence[Run]) -> Verdict:
        case = CASES[question]
        actions = [event for event in runs[0].events if event.kind == "action"]
        if condition == "final_answer":
            return self.grade(question, runs)
        if not actions:
            if any(event.kind == "unreadable" for event in runs[0].events):
                return Verdict("broken")
            return _verdict(not case.tool, "no_call")
        if condition == "tool_choice":
            called = ", ".join(dict.fromkeys(str(action.tool) for action in actions))
            return _verdict(called == case.tool, called)
        return _verdict(bool(case.tool) and _has(case.input, actions[0].text), actions[0].text)


def whole_set(language: Language) -> Scorecard:
    return Scorecard(language, tuple(ASPECTS), tuple(CASES))


def _has(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))


def _verdict(is_right: bool, read: str) -> Verdict:
    return Verdict("right" if is_right else "wrong", read)
