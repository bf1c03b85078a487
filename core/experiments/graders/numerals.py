"""Reads numbers as people write them: 1,200, 2 1/2, 1.2 million, nine, 만 2천, 4분의 3."""

import re
import unicodedata
from fractions import Fraction

from text_to_num import alpha2digit

DIGITS = r"\d{1,3}(?:,\d{3}){1,9}(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.])\.\d+"
# A dash after a number or a word is subtraction or punctuation, and not a sign.
NUMBER = re.compile(rf"((?<![\w)])-)?[$₩€£]?({DIGITS})(?:/([1-9]\d*))?")
MIXED = re.compile(r"(?<![\d.,/])(\d+)(?: and |[과와]? )(\d+)/([1-9]\d*)")
SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9, "trillion": 10**12}
SCALED = re.compile(rf"({DIGITS}) ({'|'.join(SCALES)})\b", re.IGNORECASE)

UNITS = {"십": 10, "백": 100, "천": 1000, "만": 10**4, "억": 10**8, "조": 10**12}
UNIT = f"[{''.join(UNITS)}]{{1,3}}"
# A unit may stand with no digit before it, as in 만 2천 and 천 원, but not inside a word: 하지만 2.
BARE_UNIT = r"(?<![가-힣\d])[십백천만]{1,3}(?= ?(?:\d(?!\d* ?[세살])|원|명|개|달러))"
WITH_UNITS = re.compile(
    rf"(?:{BARE_UNIT}|(?:{DIGITS}){UNIT}(?![각큼]))"
    rf"(?: ?(?:{DIGITS}){UNIT}){{0,9}}(?: ?(?:{DIGITS}))?"
)
TENS = {"열": 10, "스물": 20, "서른": 30, "마흔": 40, "쉰": 50}
TENS |= {"예순": 60, "일흔": 70, "여든": 80, "아흔": 90}
ONES = {"한": 1, "두": 2, "세": 3, "네": 4, "다섯": 5, "여섯": 6, "일곱": 7, "여덟": 8, "아홉": 9}
ONES |= {"하나": 1, "둘": 2, "셋": 3, "넷": 4, "스무": 20}
AFTER_A_COUNT = r" ?(?:[개명마권살장번송병대]|입니|이[다에]|[.!]|$)"
KOREAN_WORD = re.compile(
    rf"(?<![가-힣])({'|'.join(TENS)})? ?({'|'.join(ONES)})?(?={AFTER_A_COUNT})"
)
SMALL_WORDS = {"zero": "0", "one": "1", "two": "2"}  # The library leaves these when they are alone.

# Typography and LaTeX, each with its plain form. NFKC would turn 2½ into 21/2.
PLAIN_FORMS = {
    r"\*\*|\\[()\[\]!,]": "",
    r"[^\S\n]+": " ",
    r"\d{100,}": " ",
    "\u2212": "-",
    "\u2044": "/",
    r"\{,\}": ",",
    r"\\[dt]?frac\{(\d+)\}\{(\d+)\}": r" \1/\2",
    r"(\d+) ?분의 ?(\d+)": r"\2/\1",
    "  ": " ",
}


def plain(writing: str) -> str:
    writing = unicodedata.normalize("NFKC", re.sub("([¼-¾⅐-⅞])", r" \1", writing))
    for form, replacement in PLAIN_FORMS.items():
        writing = re.sub(form, replacement, writing)
    return writing.strip()


def numbers_in(writing: str) -> list[Fraction]:
    """Words count only where there are no digits: "one" is rarely meant as a figure."""
    writing = WITH_UNITS.sub(_with_units, plain(writing))
    if not re.search(r"\d", writing):
        writing = KOREAN_WORD.sub(_korean_word, alpha2digit(writing.replace("*", ""), "en"))
        writing = re.sub(r"[a-z]+", lambda word: SMALL_WORDS.get(word[0], word[0]), writing.lower())
    writing = MIXED.sub(lambda m: str(int(m[1]) + Fraction(int(m[2]), int(m[3]))), writing)
    writing = SCALED.sub(lambda m: str(_value(m[1]) * SCALES[m[2].lower()]), writing)
    return [
        _value(sign + digits) / int(denominator or 1)
        for sign, digits, denominator in NUMBER.findall(writing)
    ]


def _value(digits: str) -> Fraction:
    return Fraction(digits.replace(",", ""))


def _korean_word(word: re.Match[str]) -> str:
    value = TENS.get(word[1], 0) + ONES.get(word[2], 0)
    return f" {value}" if value else word[0]


def _with_units(amount: re.Match[str]) -> str:
    """1만 2천 500 is 12500. 만, 억 and 조 multiply all that has gathered before them."""
    total = group = pending = Fraction(0)
    for piece in re.findall(rf"{DIGITS}|\S", amount[0]):
        if piece not in UNITS:
            pending = _value(piece)
        elif UNITS[piece] < UNITS["만"]:
            group, pending = group + (pending or 1) * UNITS[piece], Fraction(0)
        else:
            total += (group + pending or 1) * UNITS[piece]
            group = pending = Fraction(0)
    return f"{total + group + pending} "
