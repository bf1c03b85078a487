"""Finds the sentence of an Observation that each number and name of an answer comes from."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from core.agent.answer_checks import LIST_MARK, names_in
from core.course.questions import NUMBER, any_of
from core.experiments.graders.numerals import SCALED, WITH_UNITS, numbers_in
from core.runs.events import Event, Passage

AMOUNT = re.compile(f"{WITH_UNITS.pattern}|{SCALED.pattern}|{NUMBER.pattern}")
SENTENCE_END = re.compile(r"(?<=\D[.!?])(?<!\b[A-Z]\.)\s+|(?<=\d\.)\s+(?=[A-Z])|\n")
# Korean marks no name. A longer noun that a passage has too is worth a link, but never a mark.
KOREAN_NOUN = re.compile(
    r"(?<![가-힣\d])([가-힣]{3,}?)(?:입니다|이에요|예요|에서는?|으로|[은는이가을를의에와과로도])?(?![가-힣])"
)
OTHER_ENDINGS = tuple("다요고며면서하되는야지게한된할의은을를과와에가")  # a verb's, or a particle
PAGE = re.compile(r"\b(?:pp?\.|pages?) ?(\d{1,5})|(?<!\d)(\d{1,5}) ?(?:쪽|페이지)", re.IGNORECASE)


class Sentence(NamedTuple):
    text: str
    tool: str
    passage: Passage | None  # None in a tool's result that is no passage


class Sources(NamedTuple):
    found: dict[Sentence, list[str]]  # with the words that stand there, as it spells them
    missing: list[str]  # as the answer spells them
    links: dict[str, set[Sentence]]  # by the answer's spelling


def sources_of(answer: str, question: str, events: Sequence[Event]) -> Sources:
    """What the question itself says needs no source."""
    sentences = {each: _amounts(each.text) for each in _sentences(events)}
    asked, sources = _amounts(question), Sources({}, [], {})

    def link(word: str, claim: str, spellings: dict[Sentence, str]) -> None:
        """Of several sentences, to the one that is worded most like the answer's own."""
        pairs = _letter_pairs(claim)
        best = max(spellings, key=lambda each: len(pairs & _letter_pairs(each.text)))
        sources.found.setdefault(best, []).append(spellings[best])
        sources.links.setdefault(word, set()).add(best)

    answer = _without_citations(LIST_MARK.sub("", _composed(answer)), events)
    for claim in dict.fromkeys(SENTENCE_END.split(answer)):
        for value, written in _in_digits(claim).items():
            if having := {each: has[value] for each, has in sentences.items() if value in has}:
                link(written, claim, having)
            elif value not in asked:
                sources.missing.append(written)
        nouns = (noun for noun in KOREAN_NOUN.findall(claim) if not noun.endswith(OTHER_ENDINGS))
        for name in dict.fromkeys([*names_in(claim), *nouns]):
            pattern = any_of((name,))
            if pattern.search(question):
                continue
            if having := {each: m[0] for each in sentences if (m := pattern.search(each.text))}:
                link(name, claim, having)
            elif re.search(r"\d", name):  # Any other name may be translated or shortened.
                sources.missing.append(name)
    return sources._replace(missing=list(dict.fromkeys(sources.missing)))


def _without_citations(answer: str, events: Sequence[Event]) -> str:
    """A page that was never read stays, and so is marked."""
    passages = [passage for event in events for passage in event.sources]
    for file in {passage.file for passage in passages}:
        answer = answer.replace(file, " ")
    pages = {passage.page for passage in passages}
    return PAGE.sub(lambda cited: " " if int(cited[1] or cited[2]) in pages else cited[0], answer)


def _sentences(events: Sequence[Event]) -> Iterator[Sentence]:
    for event in (event for event in events if event.kind == "observation"):
        for passage in event.sources or [None]:
            for text in SENTENCE_END.split(_composed(passage.text if passage else event.text)):
                yield Sentence(text.strip(), event.tool or "", passage)


def _amounts(text: str) -> dict[Fraction, str]:
    """One that is written in words, such as "two", has no spelling to mark."""
    return dict.fromkeys(numbers_in(AMOUNT.sub(" ", text)), "") | _in_digits(text)


def _in_digits(text: str) -> dict[Fraction, str]:
    """By its value, so that 68만 is 680,000."""
    return {value: m[0] for m in AMOUNT.finditer(text) for value in numbers_in(m[0])[:1]}


def _letter_pairs(text: str) -> set[str]:
    return set(re.findall(r"(?=(\w\w))", text.lower()))


def _composed(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
