"""Every sentence the project shows, in English and Korean."""

import re
import tomllib
from functools import cache
from itertools import takewhile
from typing import Literal

from core.base.paths import ASSETS

Language = Literal["en", "ko"]
LANGUAGES: tuple[Language, ...] = ("en", "ko")


@cache
def catalogue(language: Language) -> dict[str, str]:
    """The entries of assets/<language>/*.toml, by `table.key`."""
    return {
        f"{table}.{key}": sentence
        for path in sorted((ASSETS / language).glob("*.toml"))
        for table, entries in tomllib.loads(path.read_text(encoding="utf-8")).items()
        for key, sentence in entries.items()
    }


def text(key: str, language: Language, /, **values: object) -> str:
    return catalogue(language)[key].format(**values)


def without_surrogates(writing: str) -> str:
    """JSON, file names and consoles allow half a character. UTF-8 does not, so it becomes `?`."""
    return writing.encode(errors="replace").decode()


def shared_letters(one: str, other: str) -> int:
    """How many letters both words begin with."""
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))


def language_of(writing: str) -> Language:
    """Korean if at least a quarter of the words are: Korean prose borrows many Latin names."""
    words = re.findall(r"[^\W\d_]+", writing)
    korean = sum(1 for word in words if re.search("[가-힣]", word))
    return "ko" if korean and korean * 4 >= len(words) else "en"
