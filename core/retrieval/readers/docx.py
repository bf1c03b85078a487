"""Reads what Word saves, through anydoc. Only `to_document` is used, which sends nothing away."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from core.base.messages import BadInputError
from core.base.optional import needs
from core.retrieval.readers.layout import LOWERED, RAISED, check_length, table_text, with_margins
from core.retrieval.readers.office import PICTURES, check_width, opening

with needs("lxml"):
    import anydoc
    from lxml import etree  # type: ignore[import-untyped]

TEXT_PART = re.compile(r"word/(document|numbering|footnotes|endnotes|header|footer)\d*\.xml")
SHIFTS = {"superscript": RAISED, "subscript": LOWERED}
SYMBOLS = {"2D": "-", "6D": "μ", "A3": "≤", "B0": "°", "B1": "±", "B3": "≥", "B4": "\xd7"}
# anydoc counts these lists in digits, so their labels are given to it as "{ganada 2}".
COUNTERS = {
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
}
COUNTED = re.compile(rf"\{{({'|'.join(COUNTERS)}) (\d+)\}}")


def read_docx(data: bytes, name: str) -> tuple[list[str], list[int]]:
    """Its text as one page, and that page's number if it has pictures."""
    with opening(data, name, "office_unreadable"):
        mended, margins = _mended(data, name)
        try:
            document = anydoc.to_document(mended, "docx")
        except anydoc.ResourceLimitError:
            raise BadInputError("too_complex", file=name) from None
    numbers = {note.id: f"[{number}]" for number, note in enumerate(document.notes, start=1)}
    notes = [f"{numbers[note.id]} {_text(note.blocks, numbers)}" for note in document.notes]
    text = "\n\n".join([_text(document.blocks, numbers), *notes])
    text = COUNTED.sub(lambda label: COUNTERS[label[1]][int(label[2]) - 1 :][:1] or label[2], text)
    return [with_margins(text, margins)], [1] if document.assets else []


def _mended(data: bytes, name: str) -> tuple[bytes, list[str]]:
    """The file with what anydoc would drop written as text, and its headers' and footers' lines."""
    margins, parser = [], etree.XMLParser(resolve_entities=False, huge_tree=True)
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w") as new:
        for member in old.namelist():
            if not (part := TEXT_PART.fullmatch(member)):
                # Only that there is a picture matters, and it may unpack to any size.
                new.writestr(member, b"?" if PICTURES.search(member) else old.read(member))
                continue
            root = etree.fromstring(old.read(member), parser)
            check_length(root.itertext("{*}t"), name)
            check_width((int(_value(span)) for span in root.iter("{*}gridSpan")), name)
            _spell_out(root)
            new.writestr(member, etree.tostring(root))
            if part[1] in ("header", "footer"):
                pieces = root.iter("{*}t", "{*}ptab", "{*}tab", "{*}br")
                lines = groupby(pieces, lambda piece: next(piece.iterancestors("{*}p")))
                margins += ["".join(piece.text or " " for piece in line) for _, line in lines]
    return out.getvalue(), margins


def _spell_out(root: Any) -> None:
    """A sign that was dropped would join the digits on either side of it."""
    for sign in list(root.iter("{*}noBreakHyphen", "{*}sym")):
        symbol = (
            SYMBOLS.get(_value(sign, "char")[-2:], " ") if _value(sign, "font") == "Symbol" else " "
        )
        sign.text = symbol if sign.attrib else "-"
        sign.tag = etree.QName(etree.QName(sign).namespace, "t")
    for style in root.iter("{*}vertAlign", "{*}vanish"):
        is_hidden = style.tag.endswith("vanish") and _value(style) not in ("0", "false")
        for piece in style.getparent().itersiblings("{*}t"):
            piece.text = (
                "" if is_hidden else (piece.text or "").translate(SHIFTS.get(_value(style), {}))
            )
    for label in root.iter("{*}lvlText"):
        level = label.getparent()
        counter, own = _value(level.find("{*}numFmt")), f"%{int(_value(level, 'ilvl')) + 1}"
        written = _value(label).replace(own, f"{{{counter} {own}}}" if counter in COUNTERS else own)
        # anydoc gives a label as text only if it is unusual, as this unseen space makes it.
        label.attrib.update(dict.fromkeys(label.attrib, f"{written}\u200b"))


def _value(element: Any, attribute: str = "val") -> str:
    if element is None:
        return ""
    return str(element.get(etree.QName(etree.QName(element).namespace, attribute), ""))


def _text(blocks: Iterable[anydoc.Block], notes: dict[str, str]) -> str:
    paragraphs = []
    for block in blocks:
        if block.table:
            rows = (
                (s.cell and _text(s.cell.blocks, notes) for s in row) for row in block.table.grid
            )
            paragraphs.append(table_text(rows))
        elif block.list:
            for item in block.list.items:
                paragraphs.append(f"{item.marker_label or '•'} {_text(item.blocks, notes)}")
        else:
            words = "".join(_words(block.content or (), notes))
            paragraphs.append(block.text or _text(block.blocks or (), notes) or words)
    return "\n\n".join(paragraphs)


def _words(inlines: Iterable[anydoc.Inline], notes: dict[str, str]) -> Iterator[str]:
    for inline in inlines:
        yield from _words(inline.content or (), notes)
        if inline.text:
            yield f"~~{inline.text}~~" if inline.style and inline.style.strike else inline.text
        elif inline.kind == "checkbox":
            yield "☑" if inline.checked else "☐"
        else:
            yield "\n" if inline.kind == "line_break" else notes.get(inline.note_id or "", "")
