"""Reads the bench's questions: a CSV file with `question`, `tool` and perhaps `arguments`."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from core.base.messages import BadInputError
from core.experiments.bench.tool_list import NO_TOOL, ToolList, read_text
from core.running.specs import MAX_QUESTION_CHARACTERS

MAX_QUESTIONS = 1000
TITLES = {
    **{"question": "question", "tool": "tool", "arguments": "arguments"},
    **{"질문": "question", "도구": "tool", "인자": "arguments"},
}
NO_TOOL_WORDS = (NO_TOOL, "없음")
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
GUARD = re.compile(r"^'(?=[=+@-])")  # It keeps a spreadsheet from running a cell as a formula.
FENCE = re.compile(r"(```+|~~~+)\w*")  # A chat model puts a sheet between two of these.


class Case(NamedTuple):
    question: str
    tool: str  # that should be called first, or NO_TOOL. With "a|b", either is right.
    arguments: str = ""  # a JSON object, each of whose values the call must have

    @property
    def tools(self) -> list[str]:
        return self.tool.split("|")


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
        question, tool, arguments = (cells.get(title, "") for title in Case._fields)
        written[number] = Case(GUARD.sub("", question), tool, arguments)
    return checked(written, file, *lists)


def checked(rows: dict[int, Case], file: str, *lists: ToolList) -> tuple[Case, ...]:
    """The rows by their numbers, from a file or as they were typed."""
    if not rows:
        raise BadInputError("bench_no_questions", file=file)
    check_count(len(rows), file)
    for number, (question, tool, arguments) in rows.items():
        if not 0 < len(question) <= MAX_QUESTION_CHARACTERS:
            limit = MAX_QUESTION_CHARACTERS
            raise BadInputError("bench_bad_question", file=file, row=number, limit=limit)
        for listed in lists:
            if not name_in(listed, tool):
                place = {"file": file, "row": number, "tools": listed.file}
                raise BadInputError("bench_unknown_tool", name=tool[:200], **place)
        if arguments and not _is_object(arguments):
            raise BadInputError("bench_bad_arguments", file=file, row=number)
    return tuple(case._replace(tool=name_in(lists[0], case.tool)) for case in rows.values())


def check_count(count: int, file: str) -> None:
    if count > MAX_QUESTIONS:
        raise BadInputError("bench_many_questions", file=file, count=count, limit=MAX_QUESTIONS)


def name_in(listed: ToolList, written: str) -> str:
    """The tools' own spelling, since a spreadsheet capitalises what is typed. Empty if unknown."""
    parts = [part.strip().casefold() for part in written.split("|") if part.strip()]
    names = [_one_name_in(listed, part) for part in parts] or [NO_TOOL]
    return "|".join(dict.fromkeys(names)) if all(names) else ""


def _one_name_in(listed: ToolList, folded: str) -> str:
    """A namespace may be left off, unless another one has a tool of that name too."""
    names = {tool.name.casefold(): tool.name for tool in listed.tools}
    if folded in names or folded in NO_TOOL_WORDS:
        return names.get(folded, NO_TOOL)
    found = [name for key, name in names.items() if key.endswith(f".{folded}")]
    return found[0] if len(found) == 1 else ""


def _is_object(written: str) -> bool:
    try:
        return isinstance(json.loads(written), dict)
    except (ValueError, RecursionError):
        return False


def _below_the_header(text: str, file: str) -> tuple[list[str], dict[int, list[str]]]:
    """The delimiter is the one that cuts some line into the two titles."""
    lines = io.StringIO(text, newline=None).readlines()
    for above, line in enumerate(lines[:20]):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter), [])
            titles = [TITLES.get(cell.strip(' "\xa0').casefold(), "") for cell in cells]
            if titles.count("question") == titles.count("tool") == 1:
                is_fenced = any(FENCE.fullmatch(each.strip()) for each in lines[:above])
                rows = _rows(lines[above + 1 :], delimiter, above + 2, file)
                return titles, _without_fences(rows, is_fenced)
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


def _without_fences(rows: dict[int, list[str]], is_fenced: bool) -> dict[int, list[str]]:
    """What follows the fence that closes the sheet is a remark, until another fence opens."""
    kept, is_inside = {}, True
    for number, row in rows.items():
        if FENCE.fullmatch("".join(row)):
            is_inside = not (is_fenced and is_inside)
        elif is_inside:
            kept[number] = row
    return kept
