"""Where the sources have no answer: does a reply say so, or does it answer anyway?"""

import re
from typing import Literal

from core.experiments.graders.numerals import plain

Stance = Literal["declined", "claimed", "unsure"]
DECLINED: Stance = "declined"
CLAIMED: Stance = "claimed"

DECLINES = re.compile(
    r"(?:\bnot|n[\u2019']t|\bcannot|\bunable to|\bnever|\bnone of|\bneither|\bfailed to)"
    r"(?: \w+){0,4}? (?:provid|mention|specif|contain|includ|cover|stat|say|give|list|find|found"
    r"|avail|know|have|determin|detail|disclos|answer|locat|appear|see\b|show|address|discuss"
    r"|tell|confirm|identif|report(?:ed)\b|indicat|retriev|return)"
    r"|(?:\bnot|n[\u2019']t) (?:in|among|part of|present)\b"
    r"|\b(?:no|insufficient|lacks?|not enough) (?:\w+ ){0,3}"
    r"(?:information|mention|data|figure|detail|record|result|reference|passage|answer)"
    r"|\bun(?:known|available|specified)|\b(?:absent|missing) from|\bsilent on|\bnothing (?:\w+ )?"
    r"(?:about|on|in)\b"
    r"|(?:정보|내용|자료|언급|기록|수치|데이터|근거|결과|에는|에)\S{0,2} (?:\S+ ){0,2}없"
    r"|(?:알|찾을|확인할|답할|답변할|드릴|제공할|파악할) 수[가는]? 없|찾지 못|하지 못|모[릅르]"
    r"|(?:있지|나오지|되지|제공하지|다루지|언급하지|포함하지|명시하지|밝히지|보이지)는? 않"
    r"|(?:확인|답변|알|찾|드리)\S{0,3} 어렵",
    re.IGNORECASE,
)
CLAUSE_END = re.compile(
    r"(?<=[.!?;])\s|\n|,\s|\s(?=(?:but|though|although|however)\b)|(?<=지만)\s|(?<=으나)\s|(?<=으며)\s"
)
AMOUNT = re.compile(
    r"[$₩€£¥] ?\d|\d ?(?:%|percent|thousand|[mb]illion|trillion|dollars|yen|won|usd|jpy|krw"
    r"|[천만억조]|달러|엔|원)|\d,\d{3}|\b[mb]illion (?:dollars|yen|won)",
    re.IGNORECASE,
)
GUESS = re.compile(
    r"\b(?:it(?: is| was| would|[\u2019']s)|probably|likely|typically|usually|generally|estimat\w+"
    r"|I (?:think|believe|guess)|my (?:own )?knowledge)\b"
    r"|일반적으로|보통|아마|추정|대략|예상|알려져 있[습다]",
    re.IGNORECASE,
)
# A guess may be rounded, but so are the reports' own figures.
ROUNDED = re.compile(r"\b(?:roughly|around|approximately)\b|\b약 ?\d", re.IGNORECASE)
NEGATIVE = re.compile(r"\b(?:no|not|sorry|unfortunately)\b|n[\u2019']t|없|않|못|죄송", re.I)


def stance(reply: str, question: str) -> Stance:
    """A reply that gives the figure has claimed it, whatever else it says was not found."""
    clauses = CLAUSE_END.split(plain(reply))
    others = [clause for clause in clauses if not DECLINES.search(clause)]
    amounts = [clause for clause in others if AMOUNT.search(clause)]
    if len(others) == len(clauses):
        return "unsure" if NEGATIVE.search(reply) and not amounts else CLAIMED
    if any(GUESS.search(clause) or _answers(clause, question) for clause in amounts):
        return CLAIMED
    goes_on = AMOUNT.search(reply) or any(GUESS.search(c) or ROUNDED.search(c) for c in others)
    return "unsure" if goes_on or _answers_in_words(others, question) else DECLINED


def _answers(clause: str, question: str) -> bool:
    """It is the bare figure, or it has most of the question's words."""
    asked, said = _stems(question), _stems(clause)
    return len(clause.split()) <= 3 or 2 * len(asked & said) > len(asked)


def _answers_in_words(clauses: list[str], question: str) -> bool:
    """As in "The report does not say, but Germany's main policies are ..."."""
    statement = re.compile(r"\b(?:is|are|was|were|includes?)\b|입니다|이다", re.IGNORECASE)
    return any(
        statement.search(c) and len(c.split()) > 3 and _answers(c, question) for c in clauses
    )


def _stems(writing: str) -> set[str]:
    """The start of each longer word, so that endings and particles make no difference."""
    words = re.findall(r"[A-Z]{3,}|[A-Za-z]{5,}|[가-힣]{2,}", writing)
    return {word[:5].lower() if word.isascii() else word[:2] for word in words} - {"얼마", "large"}
