"""Does an answer give a fact, and does it say it of the right subject?

"The gym lends books" holds the words of a fact about the library, and is wrong. So each mention of
a fact is matched with a subject that the answer names, by word order.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from core.base.texts import Language
from core.course.questions import Fact, Question, any_of
from core.experiments.graders.numerals import plain
from core.experiments.graders.refusals import CLAUSE_END, DECLINES

Fate = Literal["given", "missing", "misplaced", "unsure"]
SEVERAL = "*"  # in place of a subject: "the library and the gym"
MAX_CHARACTERS = 20_000  # No reply to these questions is longer, unless the model has run away.

STATEMENT_END = re.compile(
    r"(?<=[.!?])(?<![A-Z]\.[A-Z]\.)\s|[\n;]|, and\s|\s(?=(?:while|whereas|but|although)\b)"
    r"|(?<=[고며만면나]),\s|(?<=[하되있이했였]고|[하되으이]며|지만|반면)\s"
)
JOINED = re.compile(r" ?(?:,? ?(?:and|or|&|/|vs\.?) ?(?:the )?|[과와·,]|및) ?", re.IGNORECASE)
# Between a fact and a subject that follows it: "lockers in the gym", "lockers (gym)".
BELONGS_TO = re.compile(r"(?: \w+){0,2}?(?: \(\w+\))?\)? (?:in|of|for|from|by)(?: the)? | ?\(")
CONTRAST_BEFORE = re.compile(
    r"\b(?:unlike|like|than|compared (?:to|with))(?: in)?(?: the)? $", re.I
)
CONTRAST_AFTER = re.compile(r"[과와](?:는)? (?:달리|마찬가지|비교)|보다|에 비해|처럼")
DENIED_BEFORE = re.compile(r"(?:\bnot|n[\u2019']t|\bno|rather than|instead of)(?: the| a)? $", re.I)
DENIED_AFTER = re.compile(r"[^\s,.]{0,4}[이가은는] 아[니닙닌]")
LIST_ITEM = re.compile(r" ?(?:[-*•]|\d+[.)]|its?\b|they\b|또한|그리고)", re.IGNORECASE)
GOES_ON = re.compile(r"\S{0,2} \w")
IN_TURN = re.compile("respectively|각각")


class Span(NamedTuple):
    start: int
    end: int
    subject: str = ""  # the tool whose subject is named here


def judge_fact(fact: Fact, question: Question, answer: str, language: Language) -> Fate:
    reading = _Reading(plain(answer[:MAX_CHARACTERS]), question, language)
    fates = {reading.fate(fact, mention) for mention in reading.mentions(fact)} - {"missing"}
    if {"given", "misplaced"} <= fates:
        return "unsure"
    in_order: tuple[Fate, ...] = ("given", "misplaced", "unsure")
    return next((fate for fate in in_order if fate in fates), "missing")


class _Reading:
    def __init__(self, text: str, question: Question, language: Language) -> None:
        self.text, self.question, self.language = text, question, language
        self.facts = sorted(span for fact in question.fact for span in self.mentions(fact))
        self.subjects = self._merged(sorted(self._named_subjects()))

    def mentions(self, fact: Fact) -> list[Span]:
        """The first few: a model that repeats itself adds nothing."""
        return [Span(*found.span()) for found in fact.pattern(self.language).finditer(self.text)][
            :9
        ]

    def fate(self, fact: Fact, mention: Span) -> Fate:
        if DENIED_BEFORE.search(self._before(mention)) or DENIED_AFTER.match(
            self.text, mention.end
        ):
            return "missing"
        if DECLINES.search(self.text, *self._around(mention, CLAUSE_END)[:2]):
            return "unsure"  # "The passages do not mention lockers."
        if fact.tool not in self.question.subjects:
            return "given"
        statement = self._around(mention, STATEMENT_END)
        if IN_TURN.search(self.text, *statement[:2]) and self._names_several(statement):
            return "unsure"
        subject, is_sure = self._subject_of(mention, statement)
        if not subject:  # A comparison has to say which is whose.
            return "unsure" if self.question.kind == "comparison" else "given"
        if subject == fact.tool:
            return "given"
        return "misplaced" if is_sure and subject != SEVERAL else "unsure"

    def _subject_of(self, mention: Span, statement: Span) -> tuple[str, bool]:
        """Whose the fact is said to be, and whether the wording leaves no doubt of that."""
        earlier = [span for span in self.subjects if span.start <= mention.start]
        before = [span for span in earlier if span.start >= statement.start]
        after = [span for span in self.subjects if mention.start < span.start < statement.end]
        if after:
            between = self.text[mention.end : after[0].start]
            first_fact = min(span for span in self.facts if span.end > statement.start)
            facts_lead = not before or first_fact.start < before[0].start
            is_new_topic = ", " in between and earlier
            if BELONGS_TO.fullmatch(between) or (facts_lead and not is_new_topic):
                return after[0].subject, True
        if before:
            return before[-1].subject, True
        if not earlier:
            return "", False
        gap = self.text[earlier[-1].end : statement.start]
        goes_on = LIST_ITEM.match(self.text, statement.start) or not re.search(r"[.!?]\s", gap)
        return earlier[-1].subject, bool(goes_on)

    def _named_subjects(self) -> Iterator[Span]:
        for tool, names in self.question.subjects.items():
            for found in any_of(tuple(names[self.language]), names=True).finditer(self.text):
                span = Span(*found.span(), tool)
                is_contrast = CONTRAST_AFTER.match(self.text, span.end)
                if not (is_contrast or CONTRAST_BEFORE.search(self._before(span))):
                    yield span

    def _merged(self, spans: list[Span]) -> list[Span]:
        merged = spans[:1]
        for span in spans[1:]:
            if self._are_joined(merged[-1], span):
                merged[-1] = Span(merged[-1].start, span.end, SEVERAL)
            else:
                merged.append(span)
        return merged

    def _are_joined(self, one: Span, other: Span) -> bool:
        """As in "Kim and Lee", but not in "the red one is for Kim and Lee has the blue"."""
        if one.subject == other.subject or not JOINED.fullmatch(self.text, one.end, other.start):
            return False
        is_owner = any(BELONGS_TO.fullmatch(self.text, fact.end, one.start) for fact in self.facts)
        return not (is_owner and GOES_ON.match(self.text, other.end))

    def _names_several(self, statement: Span) -> bool:
        inside = (span for span in self.subjects if statement.start <= span.start < statement.end)
        return any(span.subject == SEVERAL for span in inside)

    def _before(self, span: Span) -> str:
        return self.text[max(span.start - 30, 0) : span.start]

    def _around(self, span: Span, boundary: re.Pattern[str]) -> Span:
        starts = [found.end() for found in boundary.finditer(self.text, 0, span.start)]
        end = boundary.search(self.text, span.end)
        return Span(max(starts, default=0), end.start() if end else len(self.text))
