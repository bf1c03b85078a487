"""Finds the number that a reply gives as its answer, however the model wrote it."""

import re
import unicodedata
from fractions import Fraction

from text_to_num import alpha2digit

ANSWER_MARK = re.compile(r"answer\W*(?:is|:|=)|\\boxed|####|답\W*[은:]", re.IGNORECASE)
DIGITS = r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.])\.\d+"
# A dash after a number or a word is subtraction or punctuation, and not a sign.
NUMBER = re.compile(rf"((?<![\w)])-)?[$₩€£]?({DIGITS})(?:/([1-9]\d*))?")

UNITS = {"십": 10, "백": 100, "천": 1000, "만": 10**4, "억": 10**8}
WITH_UNITS = re.compile(rf"(?:(?:{DIGITS})[십백천만억]+ ?)+(?:{DIGITS})?")
TENS = dict(
    zip(
        ("열", "스물", "서른", "마흔", "쉰", "예순", "일흔", "여든", "아흔"),
        range(10, 91, 10),
        strict=True,
    )
)
ONES = dict(
    zip(("한", "두", "세", "네", "다섯", "여섯", "일곱", "여덟", "아홉"), range(1, 10), strict=True)
)
ONES |= {"하나": 1, "둘": 2, "셋": 3, "넷": 4, "스무": 20}
AFTER_A_COUNT = r" ?(?:[개명마권살장번송병대]|입니|이[다에]|[.!]|$)"
KOREAN_WORD = re.compile(
    rf"(?<![가-힣])({'|'.join(TENS)})? ?({'|'.join(ONES)})?(?={AFTER_A_COUNT})"
)
SMALL_WORDS = {"zero": "0", "one": "1", "two": "2"}  # The library leaves these when they are alone.


def read_answer(reply: str, problem: str = "") -> Fraction | None:
    """The number after the last "the answer is"; failing that, the reply's last number.

    That passes over what only repeats the problem: "she needs 94 to average 84" gives 94.
    """
    reply = unicodedata.normalize("NFKC", reply).replace("\u2212", "-").replace("{,}", ",")
    for mark in reversed(list(ANSWER_MARK.finditer(reply))):
        sentence = re.split(r"(?<=[.!?])\s|\n", reply[mark.end() :].lstrip(" :*\n"))[0]
        if found := numbers_in(sentence.rpartition("=")[2]):  # "is 3 + 6 = 9 apples" gives 9
            return found[0]
    found = numbers_in(re.split(r"[=\n]", reply.strip())[-1]) or numbers_in(reply)[-1:]
    new = [number for number in found if number not in numbers_in(problem)]
    return (new or found)[-1] if found else None


def numbers_in(writing: str) -> list[Fraction]:
    """Words count only where there are no digits: "one" is rarely meant as a figure."""
    writing = re.sub(r"\d{100,}", " ", writing)
    if not re.search(r"\d", writing):
        writing = KOREAN_WORD.sub(_korean_word, alpha2digit(writing.replace("*", ""), "en"))
        writing = re.sub(r"[a-z]+", lambda word: SMALL_WORDS.get(word[0], word[0]), writing.lower())
    return [
        Fraction(sign + digits.replace(",", "")) / int(denominator or 1)
        for sign, digits, denominator in NUMBER.findall(WITH_UNITS.sub(_with_units, writing))
    ]


def written(number: Fraction) -> str:
    return str(number) if number.denominator == 1 else f"{float(number):.10g}"


def _korean_word(word: re.Match[str]) -> str:
    value = TENS.get(word[1], 0) + ONES.get(word[2], 0)
    return f" {value}" if value else word[0]


def _with_units(amount: re.Match[str]) -> str:
    """1만 2천 500 is 12500. 만 and 억 multiply all that has gathered before them."""
    total = group = pending = Fraction(0)
    for piece in re.findall(rf"{DIGITS}|\S", amount[0]):
        if piece not in UNITS:
            pending = Fraction(piece.replace(",", ""))
        elif UNITS[piece] < UNITS["만"]:
            group, pending = group + (pending or 1) * UNITS[piece], Fraction(0)
        else:
            total += (group + pending) * UNITS[piece]
            group = pending = Fraction(0)
    return written(total + group + pending) + " "
