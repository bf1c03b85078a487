"""Does an answer give a fact, and does it say it of the right subject?

"The gym lends books" holds the words of a fact about the library, and is wrong. So each mention of
a fact is matched with a subject that the answer names. Where a sentence can be read in two ways, or
may deny the fact, the result is "unsure", and a person has to read it.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from core.base.texts import Language
from core.course.questions import Fact, Question, any_of
from core.experiments.graders.denials import is_denied, may_be_denied
from core.experiments.graders.numerals import plain

Fate = Literal["given", "missing", "misplaced", "unsure"]
UNCLEAR = "*"  # in place of a subject: "the library and the gym", "compared with the gym"
MAX_CHARACTERS = 20_000  # No reply to these questions is longer, unless the model has run away.
MAX_MENTIONS = 9  # A model that repeats itself adds nothing.

STATEMENT_END = re.compile(
    r"(?<=[.!?])(?<![A-Z]\.[A-Z]\.)\s|[\n;]|, and\s|\s(?=(?:while|whereas|but|although)\b)"
    r"|(?<=[고며만면나]),\s|(?<=[하되있이했였]고|[하되으이]며|지만|반면|한편)\s"
)
JOINED = re.compile(r" ?(?:,? ?(?:and|or|&|/|vs\.?) ?(?:the )?|[과와·,]|및) ?", re.IGNORECASE)
LISTED = re.compile(rf"\(|(?: ?\w+)?\)?(?:{JOINED.pattern})", re.IGNORECASE)
# A Korean clause that describes the next noun ends in ㄴ: 사물함을 둔 체육관.
ENDS_IN_N = "".join(map(chr, range(ord("간"), ord("힣"), 28)))
# Between a fact and a subject that follows it. "Lockers in the gym" is plain. "Lockers are the
# gym's" and "lockers with help from the gym" are not, if the sentence began with the library.
BELONGS_TO = re.compile(r"(?: \(\w+\))?\)? (?:in|of|for)(?: the)? | ?\(")
MAY_BELONG_TO = re.compile(
    r"(?: \w+){0,2}?(?: \(\w+\))?\)? (?:in|of|for|from|by|to|is|are)(?: the| an?)? "
    rf"|[^,]*[{ENDS_IN_N}] "
)
NEW_TOPIC = re.compile(", | and ")
CONTRAST_BEFORE = re.compile(
    r"\b(?:unlike|like|than|(?:compared|contrast|opposed) (?:to|with))(?: in)?(?: the)? $", re.I
)
CONTRAST_AFTER = re.compile(r"[과와](?:는)? (?:달리|마찬가지|비교)|보다|에 비해|처럼")
# "The library, unlike the gym, lends books" goes on about the library.
ASIDE_OPENS = re.compile(r"\.?, (?:un)?like (?:the )?|[은는] ")
ASIDE_CLOSES = re.compile(r"\.?, (?!wh|with)|[과와보에처]")
LIST_ITEM = re.compile(r" ?(?:[-*•]|\d+[.)]|its?\b|they\b|또한|그리고)", re.IGNORECASE)
GOES_ON = re.compile(r"\S{0,2} \w")
SPOKEN_OF = re.compile(r"[\u2019']s|:|[은는이가의]|에서?[는도]")
IN_TURN = re.compile("respectively|각각")


class Span(NamedTuple):
    start: int
    end: int
    subject: str = ""  # the tool whose subject, or whose fact, is named here


def judge_fact(fact: Fact, question: Question, answer: str, language: Language) -> Fate:
    reading = _Reading(plain(answer[:MAX_CHARACTERS]), question, language)
    fates = {reading.fate(mention) for mention in reading.mentions(fact)}
    if {"given", "misplaced"} <= fates:
        return "unsure"
    in_order: tuple[Fate, ...] = ("given", "misplaced", "unsure")
    return next((fate for fate in in_order if fate in fates), "missing")


class _Reading:
    def __init__(self, text: str, question: Question, language: Language) -> None:
        self.text, self.question, self.language = text, question, language
        self.lists = self._lists(sorted(s for fact in question.fact for s in self.mentions(fact)))
        self.subjects = self._merged(sorted(self._named_subjects()))

    def mentions(self, fact: Fact) -> list[Span]:
        found = fact.pattern(self.language).finditer(self.text)
        return [Span(*each.span(), fact.tool) for each in found][:MAX_MENTIONS]

    def fate(self, mention: Span) -> Fate:
        if is_denied(self.text[: mention.start], self.text[mention.end :]):
            return "missing"
        facts = next(s for s in self.lists if s.subject == mention.subject and s.end >= mention.end)
        asked = self.question.text[self.language]
        if may_be_denied(self.text[: facts.start], self.text[facts.end :], asked):
            return "unsure"
        if facts.subject not in self.question.subjects:
            return "given"
        owner = self._owner(facts)
        if not owner:  # A comparison has to say which is whose.
            return "unsure" if self.question.kind == "comparison" else "given"
        if owner.subject == facts.subject:
            return "given"
        return "misplaced" if self._is_plainly_said_of(facts, owner) else "unsure"

    def _owner(self, facts: Span) -> Span | None:
        """The subject that these facts are said of."""
        statement = self._statement(facts)
        inside = [span for span in self.subjects if statement.start <= span.start < statement.end]
        several = any(span.subject == UNCLEAR for span in inside)
        if several and IN_TURN.search(self.text, statement.start, statement.end):
            return facts._replace(subject=UNCLEAR)
        before = next((s for s in reversed(self.subjects) if s.start <= facts.start), None)
        after = next((span for span in inside if span.start >= facts.end), None)
        if not after:
            return before
        between = self.text[facts.end : after.start]
        first_fact = next(span for span in self.lists if span.end > statement.start)
        named = [s for s in inside if s.subject != UNCLEAR] or [after]
        facts_lead = first_fact.start < named[0].start
        if BELONGS_TO.fullmatch(between) or (facts_lead and not NEW_TOPIC.search(between)):
            return after
        if MAY_BELONG_TO.fullmatch(between) and not (before and before.subject == after.subject):
            return after._replace(subject=UNCLEAR)
        return before

    def _is_plainly_said_of(self, facts: Span, owner: Span) -> bool:
        """Not in "the gym's answer to the books is lockers", where it has a fact of its own too."""
        own = (span for span in self.lists if span.subject == owner.subject)
        if owner.subject == UNCLEAR or any(self._owner(span) == owner for span in own):
            return False
        start = self._statement(facts).start
        return owner.start >= start or bool(LIST_ITEM.match(self.text, start))

    def _lists(self, mentions: list[Span]) -> list[Span]:
        """What is said of "the books and the maps" is said of each."""
        lists = mentions[:1]
        for span in mentions[1:]:
            last = lists[-1]
            if span.subject == last.subject and LISTED.fullmatch(self.text, last.end, span.start):
                lists[-1] = last._replace(end=span.end)
            else:
                lists.append(span)
        return lists

    def _named_subjects(self) -> Iterator[Span]:
        for tool, names in self.question.subjects.items():
            # "us" may be the pronoun, but "the us" is not.
            uncapitalised = (f"the {n.lower()}" for n in names[self.language] if n.isupper())
            pattern = any_of((*names[self.language], *uncapitalised), names=True)
            for found in pattern.finditer(self.text):
                is_contrast = CONTRAST_AFTER.match(self.text, found.end()) or (
                    CONTRAST_BEFORE.search(self.text, max(found.start() - 30, 0), found.start())
                )
                yield Span(*found.span(), UNCLEAR if is_contrast else tool)

    def _merged(self, spans: list[Span]) -> list[Span]:
        merged = spans[:1]
        for span in spans[1:]:
            if self._is_aside(merged[-1], span):
                continue
            if self._are_joined(merged[-1], span):
                merged[-1] = Span(merged[-1].start, span.end, UNCLEAR)
            else:
                merged.append(span)
        return merged

    def _are_joined(self, one: Span, other: Span) -> bool:
        """As in "Kim and Lee" or "Kim plays Lee", but not "red is for Kim and Lee has blue"."""
        if one.subject in (other.subject, UNCLEAR):
            return False
        between = self.text[one.end : other.start]
        if JOINED.fullmatch(between):
            is_owner = any(MAY_BELONG_TO.fullmatch(self.text, s.end, one.start) for s in self.lists)
            return not (is_owner and GOES_ON.match(self.text, other.end))
        is_apart = NEW_TOPIC.search(between) or STATEMENT_END.search(between)
        has_a_fact = any(one.end <= span.start < other.start for span in self.lists)
        return not (is_apart or has_a_fact or SPOKEN_OF.match(self.text, other.end))

    def _is_aside(self, one: Span, other: Span) -> bool:
        opens = other.subject == UNCLEAR and ASIDE_OPENS.fullmatch(self.text, one.end, other.start)
        return bool(opens and ASIDE_CLOSES.match(self.text, other.end))

    def _statement(self, span: Span) -> Span:
        starts = [found.end() for found in STATEMENT_END.finditer(self.text, 0, span.start)]
        end = STATEMENT_END.search(self.text, span.end)
        return Span(max(starts, default=0), end.start() if end else len(self.text))
