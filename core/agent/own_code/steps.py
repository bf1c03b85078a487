"""The five parts of the agent, each with its starter code and a solution."""

import tomllib
from collections.abc import Mapping
from functools import cache

from core.base.paths import ASSETS
from core.base.texts import Language

STEPS = ("tool", "prompt", "parser", "scratchpad", "loop")


def starter(step: str, language: Language) -> str:
    return _exercise(language)[step]["starter"]


def solution(step: str, language: Language) -> str:
    return _exercise(language)[step]["solution"]


def program(written: Mapping[str, str], language: Language) -> tuple[str, ...]:
    """The learner's parts. Our solution stands in for any that they have not begun."""
    return tuple(written.get(step, solution(step, language)) for step in STEPS)


@cache
def _exercise(language: Language) -> dict[str, dict[str, str]]:
    return tomllib.loads((ASSETS / "exercise" / f"{language}.toml").read_text(encoding="utf-8"))
