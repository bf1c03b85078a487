"""An answer may have a fact's words and say the opposite. These look at the text on either side."""

import re

from core.experiments.graders.refusals import CLAUSE_END, DECLINES

NEAR = 300  # characters
DENIED_BEFORE = re.compile(r"(?:\bnot|n[\u2019']t|\bno|rather than|instead of)(?: the| a)? $", re.I)
DENIED_AFTER = re.compile(r"[^\s,.]{0,4}[이가은는] 아[니닙닌]")
UNDONE = re.compile(
    r"\b(?:repeal|cancel|abandon|abolish|scrap|shut(?:s|ting)? down|terminat|discontinu|revok"
    r"|rescind|reject|oppos(?:e[sd]?|ing)\b|veto|suspend|withdr[ae]w|dissolv|disband|defund|ditch"
    r"|(?:dropped|ended|stopped|halted|closed|banned|blocked|killed|axed|failed|lost|lacks?)\b"
    r"|(?:gave|given?s?) up|rid of)"
    r"|폐[지기쇄]|취소|중[단지]|포기|철회|종료|해[체산]|반대[하했한합]|거부|실패|무산|없[앴애앤]|그만|접었",
    re.IGNORECASE,
)
NOT_BEFORE = re.compile(
    r"\b(?:not(?! only| just)|no|never|neither|nor|nothing|without|false|untrue)\b|n[\u2019']t",
    re.IGNORECASE,
)
NOT_AFTER = re.compile(
    r"\b(?:is|are|was|were|does|do|did|has|have)(?: not| never| no|n[\u2019']t)\b"
    r"|않|없|(?<!뿐 )(?<!뿐만 )아[니닙닌]|(?<![가-힣])(?:못|안 [하했해한])",
    re.IGNORECASE,
)
NEXT_WORDS = re.compile(r"\S*(?<![.!?;])(?: \S*[^\s.!?;]){0,4}")


def is_denied(before: str, after: str) -> bool:
    """As in "towels, not lockers"."""
    return bool(DENIED_BEFORE.search(before[-NEAR:]) or DENIED_AFTER.match(after))


def may_be_denied(before: str, after: str, question: str) -> bool:
    """As in "it scrapped the lockers", or "the passages do not mention lockers"."""
    leading = CLAUSE_END.split(before[-NEAR:])[-1]
    trailing = CLAUSE_END.split(after[:NEAR])[0]
    following = next_words[0] if (next_words := NEXT_WORDS.match(after)) else ""
    if DECLINES.search(f"{leading} {trailing}"):
        return True
    if NOT_BEFORE.search(leading) or NOT_AFTER.search(CLAUSE_END.split(following)[0]):
        return True
    # "Which port was shut down?" expects such a word in its answer.
    is_asked_for = UNDONE.search(question) or "멈" in question
    return not is_asked_for and bool(UNDONE.search(f"{leading} {following}"))
