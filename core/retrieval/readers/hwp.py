"""Reads what Hancom's Hangul saves, through python-hwpx. It opens HWP 5 as if it were HWPX."""

from typing import Any

from core.base.messages import BadInputError
from core.base.optional import needs
from core.retrieval.readers.layout import LOWERED, RAISED, check_length, table_text, with_margins
from core.retrieval.readers.office import check_width, opening

with needs("lxml"):
    from hwpx import HwpxDocument
    from hwpx.errors import Hwp5Error

LOCKED = ("hwp5-password", "hwp5-distribution", "hwp5-drm")


def read_hwp(data: bytes, name: str) -> tuple[list[str], list[int]]:
    """Its text as one page, and that page's number if it has pictures."""
    with opening(data, name, "office_unreadable"):
        try:
            document = HwpxDocument.open(data)
        except Hwp5Error as error:
            if error.code in LOCKED:
                raise BadInputError("office_locked", file=name) from None
            raise
        margins, notes = list[str](), list[str]()
        sections: list[Any] = [each.element for each in document.sections]  # They are lxml's.
        for section in sections:
            check_length(section.itertext(), name)
            _write_as_shown(section, document.parts.headers[0].element)
            for table in section.iter("{*}tbl"):
                _fill_merged_places(table, name)
            for margin in section.iter("{*}header", "{*}footer"):
                margins += _lines(margin)
            for note in list(section.iter("{*}footNote", "{*}endNote")):
                _put_mark(note, mark := f"[{len(notes) + 1}]")
                notes.append(" ".join([mark, *_lines(note)]))
        # It calls this policy for each paragraph and cell. Any tab that is left then parts cells.
        text = document.text.plain(
            list_labels=True, masking_policy=lambda part: " ".join(part.split())
        )
        lines = (
            table_text([line.split("\t")]) if "\t" in line else line for line in text.split("\n")
        )
        page = with_margins("\n\n".join([*lines, *notes]), margins)
        return [page], [1] if document.media.images else []


def _lines(part: Any) -> list[str]:
    """Of a header, a footer or a note."""
    paragraphs = (line.iterfind("{*}run/{*}t") for line in part.iterfind(".//{*}p"))
    return ["".join(" ".join(piece.itertext()) for piece in line) for line in paragraphs]


def _put_mark(note: Any, mark: str) -> None:
    """The library would write a note's number right after the text, and make 500 into 5001)."""
    piece = note.makeelement(note.tag.partition("}")[0] + "}t")
    piece.text = mark
    (note.getparent() if note.getparent().tag.endswith("ctrl") else note).addprevious(piece)


def _write_as_shown(section: Any, styles: Any) -> None:
    """Takes out what a tracked change has deleted, and keeps raised digits apart from the rest."""
    shifts = {
        shift.getparent().get("id"): RAISED if shift.tag.endswith("supscript") else LOWERED
        for shift in styles.iter("{*}supscript", "{*}subscript")
    }
    is_deleted = False
    for piece in section.iter("{*}t"):
        shift = shifts.get(piece.getparent().get("charPrIDRef"), {})
        piece.text = "" if is_deleted else (piece.text or "").translate(shift)
        for mark in piece:
            if mark.tag.endswith(("deleteBegin", "deleteEnd")):
                is_deleted = mark.tag.endswith("deleteBegin")
            mark.tail = "" if is_deleted else (mark.tail or "").translate(shift)


def _fill_merged_places(table: Any, name: str) -> None:
    """A place that a merged cell covers has no cell, so those after it would move left."""
    check_width([width := int(table.get("colCnt", 0))], name)
    for row in table.iterfind("{*}tr"):
        taken = {int(place.get("colAddr")) for place in row.iterfind("{*}tc/{*}cellAddr")}
        for column in sorted(set(range(width)) - taken) if taken else ():
            row.insert(column, row.makeelement(row[0].tag))
