"""Holds Observations against the documents that they are said to come from."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

from core.audit.lines import ERROR
from core.base.texts import language_of

# In letters and digits. A Korean syllable says about as much as two and a half Latin letters.
PHRASE = {"en": 20, "ko": 8}
SENTENCE = {"en": 45, "ko": 22}
PLACE = re.compile(r"^\[[^\]\n]+ p\.\d+\]", re.MULTILINE)  # what this app puts before a passage
EMPTY_RESULT = re.compile(
    r"\W*+(?:no (?:\w+ ){0,4}(?:results?|documents?)|nothing|not found|검색 결과가? 없)[^\n]{0,20}",
    re.IGNORECASE,
)
# Also the marks that a tool puts between a passage and its own labels, such as the file's name.
SENTENCE_END = re.compile(r"""\.(?!\d)| [-\u2013\u2014] |[!?\n:=|()\[\]{}<>"'…]""")
NUMBER = re.compile(r"\d+(?:[,.]\d+)*")
WORD = re.compile(rf"{NUMBER.pattern}|[^\W\d_]+")

Context = tuple[str, str, str]  # the two words before a number, and the one after


class Source:
    """What a document has of these Observations. Each is looked up in time of its own length."""

    def __init__(self, document: str, observations: Sequence[str]) -> None:
        wanted = {phrase for text in observations for phrase in _phrases(text)}
        stream = letters(document)
        self.phrases = wanted.intersection(
            stream[at : at + size] for size in set(map(len, wanted)) for at in range(len(stream))
        )
        self.numbers_at: dict[Context, set[str]] = defaultdict(set)
        for context, number in _numbers(document):
            self.numbers_at[context].add(number)
        self.numbers = set[str]().union(*self.numbers_at.values())

    def foreign_words(self, text: str, *, runs_on: bool) -> str | None:
        """What of the text is not the document's. `runs_on`: the model's words may be glued on."""
        language, covered = language_of(text), bytearray(len(letters(text)))
        for at, phrase in enumerate(_phrases(text)):
            if phrase in self.phrases:
                covered[at : at + len(phrase)] = b"\1" * len(phrase)
        opening = covered[: SENTENCE[language]] if runs_on else covered
        if all(sum(marks) < len(marks) / 2 for marks in (covered, opening)):
            return text
        end = 0
        for sentence in SENTENCE_END.split(text)[: 1 if runs_on else None]:
            start, end = end, end + len(letters(sentence))
            marks = covered[start:end].rstrip(b"\0" if runs_on else b"")
            # A sentence that is partly the document's was altered, however little.
            if 0 in marks and b"\1" * PHRASE[language] in marks:
                return sentence
        return text if not runs_on and bytes(SENTENCE[language]) in covered else None

    def changed_number(self, text: str, *, runs_on: bool) -> str | None:
        """A number where the document has another, or one that the document has nowhere."""
        for context, number in _numbers(text):
            if all(context) and number not in self.numbers_at.get(context, {number}):
                return number
            # A single digit may only count the passages.
            if not runs_on and len(number) > 1 and number not in self.numbers:
                return number
        return None


def quoted_text(observation: str) -> str:
    """What of an Observation should be in the document. Python prints a line break as \\n."""
    is_quoted = not (EMPTY_RESULT.fullmatch(observation) or ERROR.match(observation))
    return PLACE.sub("", observation).replace("\\n", "\n") if is_quoted else ""


def letters(text: str) -> str:
    """Loaders differ in their spaces, bullets and line ends."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def _phrases(text: str) -> Iterator[str]:
    stream = letters(text)
    size = min(PHRASE[language_of(text)], len(stream))
    return (stream[at : at + size] for at in range(len(stream) - size + 1))


def _numbers(text: str) -> Iterator[tuple[Context, str]]:
    """1,200 is 1200, but 52.7 is not 527."""
    words = ["", "", *WORD.findall(unicodedata.normalize("NFKC", text).casefold()), ""]
    for at, word in enumerate(words):
        if word[:1].isdecimal():
            yield (words[at - 2], words[at - 1], words[at + 1]), word.replace(",", "")
