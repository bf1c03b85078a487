"""The plain text that every reader gives: its tables, raised digits, page margins and length."""

import re
from collections.abc import Iterable

from core.base.messages import BadInputError

MAX_CHARACTERS = 10_000_000  # 2,000 full pages
RAISED = str.maketrans("0123456789+-\u2212", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")  # or else 10⁴ would read as 104
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
PAGE_NUMBER = re.compile(
    r"\W*+(?:page|p)?\W*+\d{0,4}+\W*+(?:of )?\d{0,4}+ ?(?:쪽|페이지)?\W*+", re.IGNORECASE
)


def check_length(pieces: Iterable[str], name: str) -> None:
    if sum(map(len, pieces)) > MAX_CHARACTERS:
        raise BadInputError("too_much_text", file=name, limit=f"{MAX_CHARACTERS:,}")


def table_text(rows: Iterable[Iterable[str | None]]) -> str:
    """A row on each line. An empty cell keeps its place, so each value stays under its heading."""
    cleaned = ([" ".join((cell or "").replace("|", "¦").split()) for cell in row] for row in rows)
    return "\n\n".join(f"| {' | '.join(cells)} |" for cells in cleaned if any(cells))


def with_margins(body: str, margins: Iterable[str]) -> str:
    """Each line of the headers and footers follows the text, once."""
    lines = dict.fromkeys(line.strip() for line in margins if not PAGE_NUMBER.fullmatch(line))
    return "\n\n".join([body, *lines])
