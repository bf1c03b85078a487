"""A quick look at tool descriptions with no model. It matches words, so it can only suspect."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

# How each of the optional parts of a description tends to be worded, in English and Korean.
SIGNS = {
    "not": r"\b(?:not|never|except|avoid)\b|n['\u2019]t\b"
    r"|지\s*(?:는\s*)?(?:마|말|않)|아닙|아님|제외|금지",
    "examples": r"\bexamples?\b|\be\.g\b|\?|\b예\s*[:)]|예시|예를\s*들",
    "when": r"\b(?:use[ds]?|when(?:ever)?|call|questions?)\b"
    r"|사용|이용|질문|때|쓰세|쓰십|씁니|쓴다|경우",
}
# Words that would fit any tool, and so tell the model nothing.
EMPTY_ENGLISH = frozenset(
    """a about all an and any are as ask asked asks at be by call can data e example examples find
    finds for from g get gets give gives has have how if in info information is it its of on or
    provide provides question questions related return returns search searches such that the this
    to tool use used useful uses what when whenever which who with you""".split()  # noqa: SIM905
)
EMPTY_KOREAN = re.compile(
    r"(?:정보|제공|도구|사용|이용|질문|검색|관한|관련|관해|대한|대해|경우|자료|내용|찾|알려|쓰세|씁니|합니|입니"
    r"|있|예시).*|[이그등및때예줍]|줍니다"
)
PARTICLE = re.compile(r"(?<=\w\w)(?:에서|에는|으로|[은는이가을를의에와과])$")
SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n")


class Overlap(NamedTuple):
    first: int  # places in the list of descriptions
    second: int
    words: list[str]
    is_heavy: bool  # Most of what one of them says, the other says too.


def parts_of(description: str) -> set[str]:
    """Which of "does", "when", "examples" and "not" it seems to have."""
    parts = set()
    for sentence in _sentences(description):
        signs = {part for part in SIGNS if re.search(SIGNS[part], sentence, re.IGNORECASE)}
        # "Not for questions on…" and an example question do not say when to use the tool.
        found = signs - {"when"} or signs or {"does"}
        parts |= found if _words(sentence) else set()
    return parts


def overlaps(descriptions: Sequence[str]) -> list[Overlap]:
    """Each pair's shared words, leaving aside what a tool is said not to be for."""
    claims = [_claimed_words(description) for description in descriptions]
    found = []
    for (first, one), (second, other) in combinations(enumerate(claims), 2):
        shared = [written for word, written in one.items() if word in other]
        fewest = min(len(one), len(other))
        found.append(Overlap(first, second, shared, not fewest or len(shared) > 0.6 * fewest))
    return found


def _claimed_words(description: str) -> dict[str, str]:
    claims = (s for s in _sentences(description) if not re.search(SIGNS["not"], s, re.IGNORECASE))
    return _words(" ".join(claims))


def _sentences(description: str) -> list[str]:
    return SENTENCE_END.split(unicodedata.normalize("NFC", description).replace("e.g. ", "e.g., "))


def _words(writing: str) -> dict[str, str]:
    """The telling words: each as it is compared, and as it was written."""
    words = (
        PARTICLE.sub("", word)
        for word in re.findall(r"[^\W_]+", re.sub(r"['\u2019]s\b", "", writing))
    )
    return {
        word.casefold(): word
        for word in words
        if word.casefold() not in EMPTY_ENGLISH and not EMPTY_KOREAN.fullmatch(word)
    }
