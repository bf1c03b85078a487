"""Stops a query that calculates with text. SQLite would take "1,200만원" for 1, and "$5" for 0."""

import re
import sqlite3
from collections.abc import Collection

from core.tools.definition import ToolError
from core.tools.engines.tables import MAX_ROWS, Cell

TOKEN = re.compile(
    r"""--[^\n]*|/\*.*?\*/|((?:\w+\.)?(?:"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\])"""
    r"|'(?:[^']|'')*'|[\w.]+|[<>=!|]+|\S)",
    re.DOTALL,
)
OF_NUMBERS, OPERATORS = {"sum", "avg", "total", "abs"}, {"+", "-", "*", "/", "%"}


def check_numbers(database: sqlite3.Connection, query: str, text_columns: Collection[str]) -> None:
    """Tries the query with a check around each value that it takes for a number."""
    texts = []

    def number(cell: Cell, may_be_digits: bool) -> Cell:
        if isinstance(cell, str) and not (may_be_digits and re.fullmatch(r"[-+]?[\d.]+", cell)):
            texts.append(cell)
            raise ValueError(cell)
        return cell

    database.create_function("number", 2, number)
    checked = _with_checks(query, {name.lower() for name in text_columns})
    try:
        if "number(" in checked:
            database.execute(checked).fetchmany(MAX_ROWS + 1)
    except sqlite3.Error:
        if texts:  # The query itself reports any other fault.
            raise ToolError("text_as_number", value=texts[0][:60]) from None


def _with_checks(query: str, text_columns: set[str]) -> str:
    """sum(x) becomes sum(number(x, 0)). A CAST is asked for, so it may be of digits."""
    tokens = ["", *filter(None, TOKEN.findall(query)), ""]
    words, opened = [token.lower() for token in tokens], []
    for at, word in enumerate(words[:-1]):
        if word == "(":
            opened.append(at)
        elif word == ")" and opened:
            start = opened.pop()
            is_cast = words[at - 2] == "as" and re.match("int|real|num|dec|flo|dou", words[at - 1])
            if is_cast or words[start - 1] in OF_NUMBERS:
                tokens[start + (words[start + 1] == "distinct")] += " number("
                tokens[at - 3 if is_cast else at - 1] += f", {bool(is_cast):d})"
        elif OPERATORS & {words[at - 1], words[at + 1]} or words[at - 2] == "round":
            is_text = re.sub(r"^\w+\.", "", word).strip('"`[]') in text_columns
            tokens[at] = f"number({tokens[at]}, 1)" if is_text else tokens[at]
    return " ".join(tokens)
