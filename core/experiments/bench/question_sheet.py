"""Reads the bench's questions: a CSV file with the columns `question` and `tool`."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from core.base.messages import BadInputError
from core.experiments.bench.tool_list import NO_TOOL, ToolList, read_text
from core.running.specs import MAX_QUESTION_CHARACTERS

MAX_QUESTIONS = 1000
TITLES = {"question": "question", "질문": "question", "tool": "tool", "도구": "tool"}
NO_TOOL_WORDS = ("", NO_TOOL, "없음")
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
GUARD = re.compile(r"^'(?=[=+@-])")  # It keeps a spreadsheet from running a cell as a formula.


class Case(NamedTuple):
    question: str
    tool: str  # that should be called first, or NO_TOOL


def read_questions(data: bytes, file: str, *lists: ToolList) -> tuple[Case, ...]:
    """Each question's tool has to be in every one of the lists."""
    if data.startswith(WORKBOOKS):
        raise BadInputError("workbook", file=file)
    titles, rows = _below_the_header(read_text(data, file), file)
    written = {}
    for number, row in rows.items():
        if any(row[len(titles) :]):
            raise BadInputError("csv_ragged", file=file, row=number, columns=len(titles))
        cells = dict(zip(titles, row, strict=False))
        written[number] = Case(GUARD.sub("", cells.get("question", "")), cells.get("tool", ""))
    return checked(written, file, *lists)


def checked(rows: dict[int, Case], file: str, *lists: ToolList) -> tuple[Case, ...]:
    """The rows by their numbers, from a file or as they were typed."""
    if not rows:
        raise BadInputError("bench_no_questions", file=file)
    check_count(len(rows), file)
    for number, (question, tool) in rows.items():
        if not 0 < len(question) <= MAX_QUESTION_CHARACTERS:
            limit = MAX_QUESTION_CHARACTERS
            raise BadInputError("bench_bad_question", file=file, row=number, limit=limit)
        for listed in lists:
            if not name_in(listed, tool):
                place = {"file": file, "row": number, "tools": listed.file}
                raise BadInputError("bench_unknown_tool", name=tool[:200], **place)
    return tuple(Case(question, name_in(lists[0], tool)) for question, tool in rows.values())


def check_count(count: int, file: str) -> None:
    if count > MAX_QUESTIONS:
        raise BadInputError("bench_many_questions", file=file, count=count, limit=MAX_QUESTIONS)


def name_in(listed: ToolList, written: str) -> str:
    """The tool's own spelling, since a spreadsheet capitalises what is typed. Empty if unknown."""
    folded = written.casefold()
    found = (tool.name for tool in listed.tools if tool.name.casefold() == folded)
    return next(found, NO_TOOL if folded in NO_TOOL_WORDS else "")


def _below_the_header(text: str, file: str) -> tuple[list[str], dict[int, list[str]]]:
    """The delimiter is the one that cuts some line into the two titles."""
    lines = io.StringIO(text, newline=None).readlines()
    for above, line in enumerate(lines[:20]):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter), [])
            titles = [TITLES.get(cell.strip(' "\xa0').casefold(), "") for cell in cells]
            if titles.count("question") == titles.count("tool") == 1:
                return titles, _rows(lines[above + 1 :], delimiter, above + 2, file)
    raise BadInputError("bench_no_header", file=file)


def _rows(lines: Sequence[str], delimiter: str, first: int, file: str) -> dict[int, list[str]]:
    """Those that are not empty, by their number in the sheet."""
    trimmed: Iterable[str] = (line.rstrip(" \n") + "\n" for line in lines)
    rows: dict[int, list[str]] = {}
    try:
        for row in csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=True):
            rows[first + len(rows)] = [cell.replace("\xa0", " ").strip() for cell in row]
    except csv.Error:
        raise BadInputError("bench_bad_quotes", file=file, row=first + len(rows)) from None
    return {number: row for number, row in rows.items() if any(row)}
