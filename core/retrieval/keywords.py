"""BM25: finds passages by the words that they share with the query."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import bm25s
import numpy as np
import snowballstemmer
from bm25s.stopwords import STOPWORDS_EN_PLUS
from numpy.typing import NDArray

from core.base.loaded_once import loaded_once

STOPWORDS = frozenset(STOPWORDS_EN_PLUS)
# An article of a law or of a club's rules, by its number: 제5조, 제5조의2, Article 5.
ARTICLE = r"(?:제 ?(\d++) ?조(?:의 ?(\d++))?+|\b(?:article|section) (\d++))"
# Where the article itself begins. Anywhere else, another one only refers to it.
ARTICLE_HEADING = re.compile(
    rf"^(?:#+ )?{ARTICLE}(?=$|[ .:])(?! ?제\d)"
    rf"|{ARTICLE} ?[(\[【]\D[^()\[\]【】]*+[)\]】](?![을를에의과와])",
    re.IGNORECASE | re.MULTILINE,
)
COUNTED = re.compile(r"(?<!\d)\d++[가-힣]")  # 5조 and 3층 are words, though each part is too short.


def terms(text: str) -> list[str]:
    """English word stems, and Korean syllables, singly and in pairs.

    Korean attaches particles to its words (정책은, 정책을), so whole words rarely match.
    """
    found = []
    for word in re.findall(r"[가-힣]+|[^\W_가-힣]+", unicodedata.normalize("NFKC", text).lower()):
        if "가" <= word[0] <= "힣":
            found += [*word, *(word[at : at + 2] for at in range(len(word) - 1))]
        elif word not in STOPWORDS:
            found.append(_stem(word))
    return found


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))  # A stemmer is not thread-safe.


def without_title_words(query: str, title: str) -> str:
    """What is left of "Skerrow ferry pets" for a document called "Skerrow Ferries": the topic."""
    title_terms = set(terms(title))

    def in_title(word: str) -> bool:
        # The last syllable of a longer Korean word may be a particle.
        own = terms(re.sub(r"(?<=[가-힣]{3})[가-힣]\W*$", "", word))
        return bool(own) and title_terms.issuperset(own) and len(word) > 1

    topic = " ".join(word for word in query.split() if not in_title(word))
    return topic if terms(topic) else query


def _articles(pattern: re.Pattern[str], text: str) -> set[tuple[str, ...]]:
    return {tuple(filter(None, numbers)) for numbers in pattern.findall(text)}


class KeywordIndex:
    def __init__(self, texts: Sequence[str]) -> None:
        self.size = len(texts)
        self.counted = {word for text in texts for word in COUNTED.findall(text)}
        self.articles = [_articles(ARTICLE_HEADING, text) for text in texts]
        self.bm25 = bm25s.BM25()
        self.bm25.index([terms(text) or ["_"] for text in texts], show_progress=False)

    def shares_a_word(self, query: str) -> bool:
        """One Korean syllable of a longer word is not a word: nearly any text has it."""
        words = [terms(word) for word in query.split()]
        wanted = (t for word in words for t in word if len(t) > 1 or len(word) == 1)
        is_counted = not self.counted.isdisjoint(COUNTED.findall(query))
        return is_counted or any(term in self.bm25.vocab_dict for term in wanted)

    def begins_an_article(self, query: str) -> list[bool]:
        """For each text, whether an article that the query names begins in it."""
        named = _articles(re.compile(ARTICLE, re.IGNORECASE), query)
        return [not named.isdisjoint(articles) for articles in self.articles]

    def scores(self, query: str) -> NDArray[np.float64]:
        """A score for each text: 1 for the best match, 0 for no shared word."""
        wanted = terms(query)
        scores = np.array(self.bm25.get_scores(wanted) if wanted else [0] * self.size, dtype=float)
        return np.asarray(scores / (scores.max() or 1))


@loaded_once
def keyword_index(texts: tuple[str, ...]) -> KeywordIndex:
    """Every run of the same documents shares one."""
    return KeywordIndex(texts)
